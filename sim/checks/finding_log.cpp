#include "sim/checks/finding_log.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft::checks {

std::string coordinates_text(isa::Dim3 point) {
  return fmt::format("({}, {}, {})", point.x, point.y, point.z);
}

std::vector<Finding> FindingLog::findings() const {
  const std::lock_guard lock(mutex_);
  std::map<Rank, const Entry*> ranked;
  for (const auto& [place, entry] : entries_) {
    ranked.emplace(entry.rank, &entry);
  }
  std::vector<Finding> findings;
  for (const auto& [rank, entry] : ranked) {
    if (findings.size() == kMostFindings) {
      findings.push_back({kind_, fmt::format("and the same at {} more place(s) in the code",
                                             ranked.size() - kMostFindings)});
      break;
    }
    findings.push_back({kind_, fmt::format("{}; {} such access(es)\n{}", entry->example.headline,
                                           entry->count, entry->example.details)});
  }
  return findings;
}

}  // namespace weft::checks
