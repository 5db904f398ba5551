#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/isa/lanes.h"

namespace weft::isa {

/// What a warp does after an instruction.
enum class Outcome : std::uint8_t {
  Continues,
  WaitsForBlock,  ///< All its threads have arrived at the block's barrier.
  Exited,
  Stuck,  ///< Its threads wait for each other at different barriers.
};

/// Where each lane of a warp is in the code, and which of them run now.
///
/// Lanes that take different sides of a branch become separate paths. One path runs until it exits,
/// waits or yields. Each method ends one instruction, for `lanes` of the running path; the path's
/// other lanes simply go on to the next instruction.
class Convergence {
 public:
  static constexpr unsigned kBarriers = 16;

  explicit Convergence(LaneMask lanes) : running_{0, lanes}, live_(lanes) {}

  /// The index of the running path's next instruction.
  [[nodiscard]] std::uint32_t position() const { return running_.position; }
  [[nodiscard]] LaneMask active() const { return running_.lanes; }

  void advance() { ++running_.position; }
  void branch(LaneMask lanes, std::uint32_t target);
  /// Sends lanes to a target without ending the instruction, for jumps through registers.
  void divert(LaneMask lanes, std::uint32_t target);
  /// BSSY: records the lanes that a convergence barrier will wait for.
  void mark(LaneMask lanes, unsigned barrier);
  /// BSYNC: waits for the recorded lanes, except those that have exited or yielded.
  Outcome converge(LaneMask lanes, unsigned barrier);
  Outcome wait_for_block(LaneMask lanes);
  Outcome exit(LaneMask lanes);
  /// Lets the other paths run first.
  void yield();

  /// The same for two warps whose lanes will take turns in the same way.
  [[nodiscard]] std::size_t hash() const;

 private:
  // A path waits at one of the convergence barriers, or for one of these.
  static constexpr unsigned kBlock = kBarriers;
  static constexpr unsigned kNothing = kBarriers + 1;

  struct Path {
    std::uint32_t position;
    LaneMask lanes;
    unsigned waits_for = kNothing;
  };

  Outcome wait(LaneMask lanes, unsigned barrier);
  /// Ends the instruction for what is left of the running path, or else picks another path.
  Outcome carry_on();
  Outcome switch_path();
  void release_complete_barriers();
  void release(unsigned barrier);
  [[nodiscard]] LaneMask waiting_for(unsigned barrier) const;

  Path running_;
  LaneMask live_;
  LaneMask yielded_ = 0;
  unsigned loop_turns_ = 0;
  std::vector<Path> parked_;  ///< The last one that waits for nothing runs next.
  std::array<LaneMask, kBarriers> members_{};
};

}  // namespace weft::isa
