#pragma once

#include "models/gpu/sm/warp.h"
#include "sim/report/stall_reasons.h"

namespace weft {

/// Gives each cycle in which a resident warp did not issue exactly one reason.
class StallCounters {
 public:
  explicit StallCounters(CounterOwner& list) : list_(list) {}

  /// Accounts for the time since the warp's last instruction.
  void note_issue(const Warp& warp, Cycles pipe_free, bool is_memory_pipe, Cycles cycle) {
    split(warp, pipe_free, is_memory_pipe, cycle,
          [](Counter& reason, Cycles cycles) { reason.add(cycles); });
  }

  /// Calls `add` with each reason's share of that time. Of reasons that overlap, the one that is
  /// listed first below counts.
  template <class Add>
  void split(const Warp& warp, Cycles pipe_free, bool is_memory_pipe, Cycles cycle, Add add) {
    add(fixed_, warp.stall_end - warp.last_issue - 1_cycles);
    if (warp.ready != warp.stall_end) {
      const Cycles released = std::max(warp.stall_end, warp.released);
      const bool waits_for_memory = (warp.next->control.wait_mask & warp.memory_scoreboards) != 0;
      Counter& for_memory = warp.polls ? poll_ : memory_;
      add(counter_of(warp.hold), released - warp.stall_end);
      add(waits_for_memory ? for_memory : short_, warp.ready - released);
    }
    const Cycles has_pipe = std::max(warp.ready, pipe_free);
    add(is_memory_pipe ? memory_queue_ : pipe_, has_pipe - warp.ready);
    add(not_selected_, cycle - has_pipe);
  }

 private:
  Counter& counter_of(Warp::Hold hold) {
    switch (hold) {
      case Warp::Hold::Fetch: return fetch_;
      case Warp::Hold::Fence: return fence_;
      case Warp::Hold::Sleep: return sleep_;
      case Warp::Hold::Copies: return memory_;
      case Warp::Hold::Products: return pipe_;
      default: return barrier_;
    }
  }

  CounterOwner& list_;
  Counter fixed_{list_, stall::kFixed};
  Counter fetch_{list_, stall::kFetch};
  Counter barrier_{list_, stall::kBarrier};
  Counter fence_{list_, stall::kFence};
  Counter sleep_{list_, stall::kSleep};
  Counter poll_{list_, stall::kPoll};
  Counter memory_{list_, stall::kMemory};
  Counter short_{list_, stall::kShort};
  Counter pipe_{list_, stall::kPipe};
  Counter memory_queue_{list_, stall::kMemoryQueue};
  Counter not_selected_{list_, stall::kNotSelected};
};

}  // namespace weft
