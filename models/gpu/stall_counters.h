#pragma once

#include "models/gpu/warp.h"
#include "sim/core/counter.h"

namespace weft {

/// Gives each cycle in which a resident warp did not issue exactly one reason.
class StallCounters {
 public:
  explicit StallCounters(CounterList& list) : list_(list) {}

  /// Accounts for the time since the warp's last instruction.
  void note_issue(const Warp& warp, Cycles pipe_free, bool is_memory_pipe, Cycles cycle) {
    split(warp, pipe_free, is_memory_pipe, cycle,
          [](Counter& reason, Cycles cycles) { reason.add(cycles); });
  }

  /// Calls `add` with each reason's share of that time. Of reasons that overlap, the one that is
  /// listed first below counts.
  template <class Add>
  void split(const Warp& warp, Cycles pipe_free, bool is_memory_pipe, Cycles cycle, Add add) {
    const Cycles released = std::max(warp.stall_end, warp.released);
    const Cycles has_pipe = std::max(warp.ready, pipe_free);
    const bool waits_for_memory = (warp.next->control.wait_mask & warp.memory_scoreboards) != 0;
    add(fixed_, warp.stall_end - warp.last_issue - 1_cycles);
    Counter& for_memory = warp.polls ? poll_ : memory_;
    add(counter_of(warp.hold), released - warp.stall_end);
    add(waits_for_memory ? for_memory : short_, warp.ready - released);
    add(is_memory_pipe ? memory_queue_ : pipe_, has_pipe - warp.ready);
    add(not_selected_, cycle - has_pipe);
  }

 private:
  Counter& counter_of(Warp::Hold hold) {
    switch (hold) {
      case Warp::Hold::Fence: return fence_;
      case Warp::Hold::Sleep: return sleep_;
      case Warp::Hold::Copies: return memory_;
      default: return barrier_;
    }
  }

  CounterList& list_;
  Counter fixed_{list_,
                 {"stall.fixed", "warp cycles", "The compiler's stall count, or a branch",
                  "smsp__warps_issue_stalled_wait.sum + "
                  "smsp__warps_issue_stalled_branch_resolving.sum"}};
  Counter barrier_{list_,
                   {"stall.barrier", "warp cycles", "At the block's barrier",
                    "smsp__warps_issue_stalled_barrier.sum"}};
  Counter fence_{
      list_, {"stall.fence", "warp cycles", "At a fence", "smsp__warps_issue_stalled_membar.sum"}};
  Counter sleep_{
      list_,
      {"stall.sleep", "warp cycles", "In NANOSLEEP", "smsp__warps_issue_stalled_sleeping.sum"}};
  Counter poll_{list_,
                {"stall.poll", "warp cycles", "For a read of system scope: a poll, or a wait"}};
  Counter memory_{list_,
                  {"stall.memory", "warp cycles", "For any other global or local access",
                   "smsp__warps_issue_stalled_long_scoreboard.sum"}};
  Counter short_{list_,
                 {"stall.short", "warp cycles", "For shared memory, a constant or S2R",
                  "smsp__warps_issue_stalled_short_scoreboard.sum"}};
  Counter pipe_{list_,
                {"stall.pipe", "warp cycles", "For a busy arithmetic pipe",
                 "smsp__warps_issue_stalled_math_pipe_throttle.sum"}};
  Counter memory_queue_{list_,
                        {"stall.memory_queue", "warp cycles", "For room in the memory pipeline",
                         "smsp__warps_issue_stalled_lg_throttle.sum + "
                         "smsp__warps_issue_stalled_mio_throttle.sum"}};
  Counter not_selected_{list_,
                        {"stall.not_selected", "warp cycles", "Another warp issued",
                         "smsp__warps_issue_stalled_not_selected.sum"}};
};

}  // namespace weft
