#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/isa/executor/grid.h"
#include "sim/memory/address.h"

namespace weft {

/// A rough time, by which the functional backend decides whose turn it is. A beat is what one
/// instruction takes, some four cycles.
using Beats = std::uint64_t;

/// How far the warps and blocks of one launch may get ahead of each other.
///
/// Changing between them costs the host its caches. So the lead that is allowed grows with the time
/// since they were last level, and only what is far apart on a card is sure to keep its order.
class Pace {
 public:
  /// Until the data of a global load are there.
  static constexpr Beats kLoad = 128;

  /// Blocks keep pace only if `are_all_resident`. Otherwise a card runs them in turns too.
  Pace(const isa::Kernel& kernel, const isa::LaunchShape& shape, bool are_all_resident);

  /// How far a warp may run past the slowest, `elapsed` after the block's last barrier.
  [[nodiscard]] Beats lead_of_warp(Beats elapsed) const {
    return std::clamp(elapsed / 2, shortest_lead_, kLongestLead);
  }
  /// How long the turn of a block is, `elapsed` after its start.
  [[nodiscard]] Beats turn_of_block(Beats elapsed) const {
    return std::clamp(elapsed, first_turn_, kLongestTurn);
  }
  [[nodiscard]] bool keeps_blocks_level() const { return keeps_blocks_level_; }

  [[nodiscard]] bool has_sleeps() const { return has_sleeps_; }
  /// Long ones are cut short, since other warps may spin all the while.
  static Beats sleep(std::uint32_t nanoseconds) {
    return std::min<Beats>(nanoseconds / 2, 4 * kLongestLead);
  }

  /// How many steps, from an instruction on, need no look at the time.
  struct Runs {
    std::uint16_t unhindered = 1;  ///< None after the first waits for a load or follows a sleep.
    std::uint16_t unseen = 0;      ///< No other warp could tell, and none goes round a loop.
  };
  [[nodiscard]] Runs runs_from(const isa::Instruction& next) const {
    // A stream that brings its own code takes single steps anyway.
    const std::size_t index = (Address::of(&next) - code_).count() / sizeof(next);
    return index < runs_.size() ? runs_[index] : Runs{};
  }

 private:
  static constexpr Beats kLongestLead = 1024;
  /// Enough for most blocks to end in their first turn, while they are in the host's cache.
  static constexpr Beats kLongestTurn = 16 * kLongestLead;

  Address code_;
  std::vector<Runs> runs_;
  Beats shortest_lead_;
  bool keeps_blocks_level_;
  Beats first_turn_ = kLongestTurn;
  bool has_sleeps_ = false;
};

}  // namespace weft
