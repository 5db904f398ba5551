#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

/// The threads that are blocked outside any call, on a future, a condition variable or the like.
///
/// While one may be waiting for the GPUs, the program's clock is held. Only simulated time moves it
/// then, so no deadline passes before the simulation has got there.
///
/// It needs no turn, since a thread that waits may hold a lock that a callback wants.
class HostWaits {
 public:
  /// Each includes the one before it.
  enum class Pending { Nothing, Work, Callbacks };

  /// `end` is on the program's clock. Returns whether the GPUs should run on now.
  bool begin(const ThreadState& thread, clocks::Duration end);
  void end(const ThreadState& thread);
  [[nodiscard]] bool has_any();
  /// Whether one has begun since this was last asked.
  bool has_new();

  void note(Pending pending);
  /// Lets the clock run until the next wait begins.
  void give_up();
  /// A thread that makes no calls does not hurry the GPUs: they wait for the others' silence.
  [[nodiscard]] bool needs_gpus(bool is_silent);

 private:
  struct Wait {
    clocks::Duration end;
    bool has_used_gpu;
    /// In real time, when it was first found to be over.
    std::optional<std::chrono::steady_clock::time_point> due_since{};
  };

  [[nodiscard]] bool may_be_for_gpus(const Wait& wait) const;
  void hold_or_release();

  std::mutex mutex_;
  std::map<const ThreadState*, Wait> waits_;
  Pending pending_ = Pending::Nothing;
  bool has_new_ = false;
  bool has_given_up_ = false;
  std::optional<clocks::HeldClock> held_clock_;
};

}  // namespace weft::cuda
