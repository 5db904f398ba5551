#include "tools/cli/plain_names.h"

#include <map>

#include "sim/core/kernel_names.h"

namespace weft::cli {

void make_names_plain(Activity& activity) {
  std::map<std::string, std::string> known;
  const auto rename = [&](auto& records) {
    for (auto& record : records) {
      auto [entry, is_new] = known.try_emplace(record.name);
      if (is_new) {
        entry->second = with_plain_names(record.name);
      }
      record.name = entry->second;
    }
  };
  rename(activity.kernels);
  rename(activity.spans);
  rename(activity.critical_path);
  rename(activity.code);
  for (Finding& finding : activity.findings) {
    finding.message = with_plain_names(finding.message);
  }
}

}  // namespace weft::cli
