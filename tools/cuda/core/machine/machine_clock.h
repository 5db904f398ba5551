#pragma once

#include "sim/runtime/runtime.h"
#include "tools/cuda/clocks/program_clock.h"

namespace weft::cuda {

inline Time time_of(clocks::Duration duration) {
  return 1_ns * std::min(duration.count(), kLongestHostWork.count() / (1_ns).count());
}

inline clocks::Duration duration_of(Time time) {
  return clocks::Duration{time.count() / (1_ns).count()};
}

/// Has the processes' clocks show each stretch of simulated time once.
class MachineClock {
 public:
  /// Moves them on by the simulated time up to then that they have not shown yet.
  void follow(Time simulated) {
    if (const clocks::Duration step = duration_of(simulated - shown_until_); step.count() > 0) {
      shown_until_ += time_of(step);
      clocks::advance(step);
    }
  }
  /// Simulated time up to then has passed on them already, as real time.
  void count_as_shown(Time simulated) { shown_until_ = std::max(shown_until_, simulated); }
  /// What was counted as shown beyond this has been skipped.
  void take_back_to(Time simulated) { shown_until_ = simulated; }

 private:
  Time shown_until_;
};

}  // namespace weft::cuda
