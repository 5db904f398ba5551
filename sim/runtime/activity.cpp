#include "sim/runtime/activity.h"

#include <algorithm>

namespace weft {

std::optional<std::uint64_t> Activity::warp_instructions() const {
  std::uint64_t total = 0;
  for (const KernelRecord& kernel : kernels) {
    if (!kernel.warp_instructions) {
      return std::nullopt;
    }
    total += *kernel.warp_instructions;
  }
  return total;
}

std::string place_name(std::optional<GpuId> gpu) {
  return gpu ? "gpu" + std::to_string(index_of(*gpu)) : "host";
}

Time covered_time(std::vector<Interval> intervals) {
  std::sort(intervals.begin(), intervals.end(),
            [](const Interval& a, const Interval& b) { return a.start < b.start; });
  Time covered;
  Time reached;
  for (const Interval& interval : intervals) {
    const Time end = std::max(reached, interval.end);
    covered += end - std::max(reached, interval.start);
    reached = end;
  }
  return covered;
}

}  // namespace weft
