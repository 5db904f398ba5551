#pragma once

#include <algorithm>

#include "sim/isa/executor/grid.h"

namespace weft {

using isa::Beats;

/// How far the warps and blocks of one launch may get ahead of each other.
///
/// Changing between them costs the host its caches. So the lead that is allowed grows with the time
/// since they were last level, and only what is far apart on a card is sure to keep its order.
class Pace {
 public:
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

  /// Long ones are cut short, since other warps may spin all the while.
  static Beats sleep(std::uint32_t nanoseconds) {
    return std::min<Beats>(nanoseconds / 2, 4 * kLongestLead);
  }

 private:
  static constexpr Beats kLongestLead = 1024;
  /// Enough for most blocks to end in their first turn, while they are in the host's cache.
  static constexpr Beats kLongestTurn = 16 * kLongestLead;

  Beats shortest_lead_;
  bool keeps_blocks_level_;
  Beats first_turn_ = kLongestTurn;
};

}  // namespace weft
