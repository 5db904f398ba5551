#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/base/other_threads.h"

namespace weft::cuda {

/// Tells a host that spun on its memory from one that computed, when the GPUs have run on in a long
/// silence. One that spun reads a clock or makes a call just as their work ends, and its clock is
/// then taken back to the simulated time.
///
/// "Just as" is measured in CPU time, so that it does not matter how busy this computer is.
class SpinDetector {
 public:
  /// The watcher is about to run the GPUs, and they could tell the host of their progress.
  void begin();
  /// The watcher has taken a step, and there is more work.
  void note_step();
  /// The work has ended, at this time on the clock of a host that only waited.
  void note_end(clocks::Duration time, const OtherThreads& threads);
  /// The silence is over.
  void reset();

  /// For a thread that is about to read a clock or make a call. It needs no turn.
  void settle();

 private:
  enum class State { Off, Working, Ended, Settled };

  /// Whether a thread has been waiting in `settle` for too much of the watcher's work.
  [[nodiscard]] bool came_too_early() const;
  void change_to(State state);

  std::mutex mutex_;
  std::condition_variable changed_;
  State state_ = State::Off;
  pid_t watcher_ = 0;
  std::optional<std::int64_t> asked_at_;  ///< In the watcher's CPU time.
  /// When the work ended: for a host that only waited, and as the clock had it.
  clocks::Duration end_{};
  clocks::Duration shown_at_end_{};
  std::map<pid_t, std::int64_t> running_at_end_;
};

}  // namespace weft::cuda
