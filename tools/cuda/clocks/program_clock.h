// The clocks that a program sees under `weftsim exec`, as the simulator drives them.
//
// This folder is a small library of its own, which is preloaded and stands in for the C library's
// clocks, sleeps and timed waits. A process has one wall clock. It runs with the real one, but
// stands still while the simulator works for any of the program's threads, and then only simulated
// time moves it. Until the first such work, all clocks are the real ones.
#pragma once

#include <chrono>

#pragma GCC visibility push(default)

namespace weft::cuda::clocks {

using Duration = std::chrono::nanoseconds;

/// The program's CLOCK_MONOTONIC.
Duration now();
/// Adds simulated time. It returns once every sleep that this ends has ended.
void advance(Duration simulated);
/// Drops the real time that has passed since then, as far as no thread has seen it.
void take_back_to(Duration time);
/// From now on it has one clock with all of the run's processes that do the same.
void share_with_other_processes();
/// Gives the program the real clocks, for good.
void switch_off();

/// While one lives, its thread sees the real clocks.
class RealClocks {
 public:
  RealClocks();
  ~RealClocks();
  RealClocks(const RealClocks&) = delete;
  RealClocks& operator=(const RealClocks&) = delete;
};

/// While one lives, a thread of the program's does the simulator's work, which no clock shows.
class SimulatorWork {
 public:
  SimulatorWork();
  ~SimulatorWork();
  SimulatorWork(const SimulatorWork&) = delete;
  SimulatorWork& operator=(const SimulatorWork&) = delete;

  /// Has the time that passes meanwhile count as the thread's CPU time.
  void spin() { spins_ = true; }
  /// The GPUs have work of the program's when this ends.
  void leave_work() { leaves_work_ = true; }

 private:
  RealClocks real_clocks_;
  bool is_hidden_;
  bool spins_ = false;
  bool leaves_work_ = false;
  Duration start_{};
};

/// By this, other processes tell such threads from the program's.
constexpr const char* kAdoptedThreadName = "weftsim worker";
/// Makes this thread the simulator's for life: it sees the real clocks, and its CPU time is hidden.
void adopt_this_thread();

/// While one lives, only simulated time moves the wall clock. Any thread may end it.
class HeldClock {
 public:
  HeldClock();
  ~HeldClock();
  HeldClock(const HeldClock&) = delete;
  HeldClock& operator=(const HeldClock&) = delete;
};

/// While one lives, the wall clock runs even in the simulator's work, which waits for the program.
class RunningClock {
 public:
  RunningClock();
  ~RunningClock();
  RunningClock(const RunningClock&) = delete;
  RunningClock& operator=(const RunningClock&) = delete;
};

struct Sleep {
  Duration start;
  Duration length;     ///< What was asked for. A signal may end it earlier.
  bool follows_clock;  ///< Whether the length was worked out from the time of day.
};

/// Is told of the program's sleeps and waits, on the thread that has them.
class SleepListener {
 public:
  virtual ~SleepListener() = default;

  virtual void on_sleep(const Sleep& sleep) = 0;
  virtual void on_waking(const Sleep& sleep) = 0;

  /// The thread blocks until another acts, or until `end`, which may be `Duration::max()`. It may
  /// hold a lock of the program's.
  virtual void on_wait(Duration end) = 0;
  virtual void on_wait_over() = 0;

  /// The thread is about to read a wall clock. See `tell_of_next_reading`.
  virtual void on_reading() = 0;
};

/// The listener must live as long as the process. The child of a fork has none.
void tell_of_sleeps(SleepListener& listener);
/// Has the listener told, once, before the program reads a wall clock.
void tell_of_next_reading();
/// Turns false within a second even if a signal handler jumps out of a sleep, which then has no
/// `on_waking`.
bool is_anyone_asleep();

}  // namespace weft::cuda::clocks

#pragma GCC visibility pop
