#pragma once

#include <utility>

#include "models/critical_path/path_finder.h"

namespace weft {

/// The host's part of the critical path: why its program has come no further than it has.
class HostPath {
 public:
  explicit HostPath(PathFinder& finder) : finder_(finder) {}

  /// The host was busy from one moment until a time. Another thread may have come further.
  void spend(Moment start, Time end, Blame blame) {
    reached_ = later_of(finder_.steps().until(start, end, blame), reached_);
    if (end - start.time > longest_since_poll_.first) {
      longest_since_poll_ = {end - start.time, std::move(blame)};
    }
  }
  /// A thread goes on after a wait.
  void resume(Moment woken) { reached_ = later_of(reached_, woken); }

  /// The host has asked whether work has ended. If it has asked before, and a command has ended
  /// since, it was only passing the time until then. What it did counts from that end on.
  void note_poll() {
    const Moment completion = finder_.last_completion();
    const Blame pastime = std::exchange(longest_since_poll_, {}).second;
    if (completion.time > last_poll_ && !pastime.kind.empty()) {
      reached_ = finder_.steps().until(completion, reached_.time, pastime);
    }
    last_poll_ = reached_.time;
  }
  /// The host has given the GPUs more to do, so it was not only waiting.
  void note_submission() { last_poll_ = Time::never(); }

  [[nodiscard]] Moment at(Time now) const { return finder_.catch_up(reached_, now); }

 private:
  PathFinder& finder_;
  Moment reached_;
  std::pair<Time, Blame> longest_since_poll_;
  Time last_poll_ = Time::never();
};

}  // namespace weft
