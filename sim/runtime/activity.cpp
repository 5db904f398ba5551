#include "sim/runtime/activity.h"

#include <algorithm>

namespace weft {

void Activity::add_counter(std::string_view owner, const Counter& counter) {
  const CounterInfo& info = counter.info();
  counters[std::string(owner).append(owner.empty() ? "" : ".").append(info.name)] +=
      counter.value();
  if (counter.is_added()) {
    const AddedCounter unused{std::string(info.unit), std::string(info.description)};
    added_counters.try_emplace(std::string(info.name), unused).first->second.total +=
        counter.value();
  }
}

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
