#include "tools/sweep/spoiling_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "sim/report/json.h"

namespace weft::sweep {
namespace {

constexpr std::array<std::string_view, 4> kSpoilingKinds{"failed-launch", "unfinished",
                                                         "unsupported", "other-architecture"};
constexpr std::size_t kLongestReason = 400;

}  // namespace

void weigh_findings(std::string_view result, PointOutcome& outcome) {
  const Json json = Json::parse(result, nullptr, false);
  if (!json.is_object()) {
    return;
  }
  // A stray read does no harm. A stray write has made the status 1 already.
  const bool has_failed = outcome.status == PointStatus::Failed;
  std::set<std::string> kinds;
  for (const Json& finding : json.value("findings", Json::array())) {
    const std::string kind = finding.value("kind", "");
    const std::string message = finding.value("message", "");
    const bool is_stray_write =
        has_failed && kind == "stray-access" && message.starts_with("stray write");
    if ((is_stray_write || std::ranges::count(kSpoilingKinds, kind) != 0) &&
        kinds.insert(kind).second) {
      outcome.status = PointStatus::Failed;
      outcome.message += fmt::format("{}{}: {}", outcome.message.empty() ? "" : "; ", kind,
                                     message.substr(0, kLongestReason));
    }
  }
}

}  // namespace weft::sweep
