#pragma once

#include <utility>

#include "models/critical_path/path_finder.h"
#include "sim/runtime/machine.h"

namespace weft {

/// The host's part of the critical path: why its program has come no further than it has.
class HostPath {
 public:
  explicit HostPath(PathFinder& finder) : finder_(finder) {}

  /// The host was busy from one moment until a time. Another thread may have come further.
  void spend(Moment start, Time end, const Blame& blame) {
    reached_ = later_of(finder_.steps().until(start, end, blame), reached_);
    for (auto& entry : polls_) {
      if (end - start.time > entry.second.longest.first) {
        entry.second.longest = {end - start.time, blame};
      }
    }
  }
  /// A thread goes on after a wait.
  void resume(Moment woken) { reached_ = later_of(reached_, woken); }

  /// The host has asked after a queue's work, which has not ended.
  void note_vain_poll(QueuePosition position) {
    Polls& polls = polls_[position.queue];
    polls = {position.commands, polls.commands == position.commands ? polls.count + 1 : 1,
             reached_};
    // Queues that were asked after once and never again must not pile up.
    if (polls_.size() > kMostPolledQueues) {
      polls_.clear();
    }
  }
  /// The same, but it has ended. A host that had asked again and again was only passing the time
  /// until then, so what it did counts from that end on.
  void note_poll(QueuePosition position, Moment end) {
    const auto polls = polls_.extract(position.queue);
    if (polls && polls.mapped().commands == position.commands && polls.mapped().count >= 2 &&
        polls.mapped().longest.first != Time{}) {
      // What it has submitted meanwhile may end later still, and must lead back to that work too.
      finder_.steps().graft(polls.mapped().latest, end);
      reached_ = finder_.steps().until(end, reached_.time, polls.mapped().longest.second);
    }
  }

  [[nodiscard]] Moment at(Time now) const { return finder_.catch_up(reached_, now); }

 private:
  static constexpr std::size_t kMostPolledQueues = 64;

  struct Polls {
    std::uint64_t commands = 0;
    unsigned count = 0;
    Moment latest;
    std::pair<Time, Blame> longest{};  ///< Of what the host has done since the latest.
  };

  PathFinder& finder_;
  Moment reached_;
  std::map<StreamId, Polls> polls_;
};

}  // namespace weft
