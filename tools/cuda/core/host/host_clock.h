#pragma once

#include <map>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/base/thread_state.h"
#include "tools/cuda/core/link/driver_link.h"

namespace weft::cuda {

/// In a call, simulated time leads, and the MachineClock has the program's clock follow. In a sleep
/// the clock leads, and this has simulated time catch up.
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
  HostClock(DriverLink& driver, bool has_timing) : driver_(driver), has_timing_(has_timing) {}

  [[nodiscard]] bool has_timing() const { return has_timing_; }
  [[nodiscard]] Moment now() const { return {driver_.now(), clocks::now()}; }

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

  DriverLink& driver_;
  bool has_timing_;
  std::map<const ThreadState*, Sleep> sleeps_;
  unsigned catching_up_ = 0;
};

}  // namespace weft::cuda
