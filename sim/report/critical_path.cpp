#include "sim/report/critical_path.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {

std::string PathShare::name() const {
  return parts.size() == 1 ? parts.front().name
                           : fmt::format("{}, and {} more", parts.front().name, parts.size() - 1);
}

std::vector<PathShare> critical_path_of(const Activity& activity) {
  std::vector<PathPart> parts = activity.critical_path;
  std::ranges::stable_sort(parts, std::greater{}, &PathPart::time);
  std::vector<PathShare> shares;
  for (PathPart& part : parts) {
    const auto known = std::ranges::find(shares, part.kind, &PathShare::kind);
    PathShare& share =
        known != shares.end() ? *known : shares.emplace_back(PathShare{part.kind, {}, {}});
    share.time += part.time;
    share.parts.push_back(std::move(part));
  }
  std::ranges::stable_sort(shares, std::greater{}, &PathShare::time);
  return shares;
}

}  // namespace weft
