#pragma once

#include <map>

#include "sim/driver/driver.h"
#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/base/thread_state.h"
#include "tools/cuda/core/host/sleep_budget.h"

namespace weft::cuda {

/// Keeps simulated time and the program's clock in step. In a call, simulated time leads and the
/// clock follows. In a sleep the clock leads, and simulated time catches up.
///
/// It belongs to whoever has the turn.
class HostClock {
 public:
  /// A reading of both.
  struct Moment {
    Time simulated;
    clocks::Duration shown;
  };

  /// Without timing, the machine's time is nominal.
  HostClock(Driver& driver, SleepBudget& budget, bool has_timing)
      : driver_(driver), budget_(budget), has_timing_(has_timing) {}

  [[nodiscard]] bool has_timing() const { return has_timing_; }
  [[nodiscard]] Moment now() const { return {driver_.now(), clocks::now()}; }

  /// Moves the clock on by the simulated time up to then that it has not shown yet.
  void follow(Time simulated);
  /// Simulated time up to then has passed on the clock already, as real time.
  void count_as_shown(Time simulated) { shown_until_ = std::max(shown_until_, simulated); }

  /// From now on, `catch_up` lets simulated time pass as the clock's does, by `length` in all.
  void begin_sleep(const ThreadState& thread, Moment start, clocks::Duration length);
  void end_sleep(const ThreadState& thread) { sleeps_.erase(&thread); }
  [[nodiscard]] bool is_asleep(const ThreadState& thread) const {
    return sleeps_.contains(&thread);
  }
  [[nodiscard]] bool has_sleeper() const { return !sleeps_.empty(); }
  /// Throws what the machine throws.
  void catch_up();
  [[nodiscard]] bool is_catching_up() const { return catching_up_ != 0; }

 private:
  struct Sleep {
    Moment start;
    clocks::Duration length;
  };

  Driver& driver_;
  SleepBudget& budget_;
  bool has_timing_;
  Time shown_until_;
  std::map<const ThreadState*, Sleep> sleeps_;
  unsigned catching_up_ = 0;
};

inline Time time_of(clocks::Duration duration) {
  return 1_ns * std::min(duration.count(), kLongestHostWork.count() / (1_ns).count());
}

}  // namespace weft::cuda
