#pragma once

#include "models/critical_path/path_finder.h"

namespace weft {

/// The host's part of the critical path: why its program has come no further than it has.
class HostPath {
 public:
  explicit HostPath(PathFinder& finder) : finder_(finder) {}

  /// The host was busy for this stretch.
  void spend(Interval when, const Blame& blame) {
    reached_ = finder_.steps().until(at(when.start), when.end, blame);
  }
  /// A thread goes on after a wait.
  void resume(Moment woken) { reached_ = later_of(reached_, woken); }

  /// The host has asked whether work has ended. If it has asked before, and a command has ended
  /// since, it was only waiting, and quicker calls would have gained nothing.
  void note_poll() {
    const Moment completion = finder_.last_completion();
    if (completion.time > last_poll_) {
      reached_ = finder_.steps().until(completion, reached_.time, {bound::kLatency, "polling"});
    }
    last_poll_ = reached_.time;
  }
  /// The host has given the GPUs more to do, so it was not only waiting.
  void note_submission() { last_poll_ = Time::never(); }

  [[nodiscard]] Moment at(Time now) const { return finder_.catch_up(reached_, now); }

 private:
  PathFinder& finder_;
  Moment reached_;
  Time last_poll_ = Time::never();
};

}  // namespace weft
