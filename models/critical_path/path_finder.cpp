#include "models/critical_path/path_finder.h"

#include <algorithm>

namespace weft {
namespace {

/// A kernel's warps hide each other's turns at a resource that is less busy than this, so that a
/// faster one would gain little. A copy hides nothing: its latencies and its bytes' time add up.
constexpr double kSaturatedByWarps = 0.6;

/// Whether it can talk to other kernels while they run.
bool uses_signals(const isa::Kernel& kernel) {
  return std::ranges::any_of(kernel.instructions(), [](const isa::Instruction& instruction) {
    return instruction.scope == isa::Scope::System;
  });
}

}  // namespace

PathFinder::Work PathFinder::begin_kernel(Moment start, const isa::Kernel& kernel, GpuId gpu) {
  return under_way_.emplace(under_way_.end(), start, "kernel " + kernel.name(),
                            suspects_.of_kernel(gpu), kSaturatedByWarps);
}

PathFinder::Work PathFinder::begin_copy(Moment start, std::optional<GpuId> from,
                                        std::optional<GpuId> to) {
  return under_way_.emplace(under_way_.end(), start, "copies", suspects_.of_copy(from, to), 0);
}

PathFinder::Work PathFinder::begin_migration(Moment start, std::optional<GpuId> to) {
  return under_way_.emplace(under_way_.end(), start, "moves of pages", suspects_.of_migration(to),
                            0);
}

Moment PathFinder::end(Work work, Time now) {
  const Moment end = work->log(work->divide(now), now, steps_);
  under_way_.erase(work);
  return end;
}

// A kernel that keeps nothing busy, and ends after another that it could hear from, is taken to
// have waited for that one. So the path goes up a pipeline of kernels, to the stage that is busy.
Moment PathFinder::end_kernel(Work work, const isa::Kernel& kernel, Time now) {
  const bool overlaps = under_way_.size() > 1 || last_signaller_end_.time > work->start().time;
  if (!overlaps || !uses_signals(kernel)) {
    return end(work, now);
  }
  if (const Stint::Division own = work->divide(now); own.busy + own.paging == Time{}) {
    work->follow(last_signaller_end_);
    last_signaller_end_ = work->log({}, now, steps_);
    under_way_.erase(work);
    return last_signaller_end_;
  }
  return last_signaller_end_ = end(work, now);
}

Moment PathFinder::catch_up(Moment own, Time now) {
  if (own.time >= now) {
    return own;
  }
  if (!under_way_.empty() &&
      last_completion_.time <= std::max(own.time, under_way_.back().start().time)) {
    const Stint& latest = under_way_.back();
    if (latest.start().time <= now) {
      return latest.log(latest.divide(now), now, steps_);
    }
  }
  return steps_.until(later_of(own, last_completion_), now, {bound::kLatency, "waking the host"});
}

}  // namespace weft
