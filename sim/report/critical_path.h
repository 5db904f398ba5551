// The chain of steps that decides how long a run takes, summed by what each step needed.
#pragma once

#include "sim/runtime/activity.h"

namespace weft {

/// The kinds of a PathPart, beside the parts of a GPU.
namespace bound {
constexpr std::string_view kHostCalls = "host calls";
constexpr std::string_view kHostWork = "host work";
constexpr std::string_view kHostMemory = "host memory";
constexpr std::string_view kLink = "link";
constexpr std::string_view kPaging = "paging";
constexpr std::string_view kLatency = "latency";
}  // namespace bound

/// The group of the spans that draw the path.
constexpr std::string_view kPathGroup = "critical path";

/// All that one kind of resource has of the path.
struct PathShare {
  std::string kind;
  Time time;
  std::vector<PathPart> parts;  ///< The longest first.

  /// Such as "host > gpu0, and 3 more".
  [[nodiscard]] std::string name() const;
};

/// The largest first, which is what bounds the run. Empty unless the activity comes from the timing
/// model.
std::vector<PathShare> critical_path_of(const Activity& activity);

}  // namespace weft
