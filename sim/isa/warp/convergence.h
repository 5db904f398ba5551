#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/isa/lanes.h"

namespace weft::isa {

/// What a warp does after an instruction.
enum class Outcome : std::uint8_t {
  Continues,
  WaitsForBlock,  ///< All its threads have arrived at one of the block's barriers.
  Exited,
  Arrives,  ///< The same, but they go on.
  Stuck,    ///< Its threads wait for each other at different barriers.
};

/// How lanes go on after WARPSYNC.
enum class Meeting : std::uint8_t {
  Plain,
  Exclusive,   ///< Lanes with different masks run apart.
  Collective,  ///< So do these, but all with one mask run one copy of the code that follows.
};

/// Where each lane of a warp is in the code, and which of them run now.
///
/// Lanes that take different sides of a branch become separate paths, of which the smaller goes
/// first. One path runs until it exits,
/// waits or yields; as on a card, neither a timer nor a slow load ends its turn. Each method ends
/// one instruction, for `lanes` of the running path; the path's other lanes simply go on to the
/// next instruction.
class Convergence {
 public:
  static constexpr unsigned kBarriers = 16;

  explicit Convergence(LaneMask lanes) : running_{0, lanes}, live_(lanes) {}

  /// The index of the running path's next instruction.
  [[nodiscard]] std::uint32_t position() const { return running_.position; }
  [[nodiscard]] LaneMask active() const { return running_.lanes; }
  /// Whether `lanes` include all of the mask's that have not exited.
  [[nodiscard]] bool covers(LaneMask lanes, LaneMask mask) const {
    return (mask & live_ & ~lanes) == 0;
  }

  void advance(unsigned instructions = 1) { running_.position += instructions; }
  void go_to(std::uint32_t position) { running_.position = position; }
  void branch(LaneMask lanes, std::uint32_t target);
  /// Sends lanes to a target without ending the instruction, for jumps through registers.
  void divert(LaneMask lanes, std::uint32_t target);
  /// BSSY: records the lanes that a convergence barrier will wait for.
  void mark(LaneMask lanes, unsigned barrier);
  /// BSYNC: waits for the recorded lanes, except those that have exited or yielded.
  Outcome converge(LaneMask lanes, unsigned barrier);
  /// BREAK: the barrier no longer waits for these lanes.
  void leave(LaneMask lanes, unsigned barrier);
  /// BMOV: a function keeps its caller's barrier in a register, and puts it back.
  void save(LaneMask lanes, unsigned barrier, Lanes& members);
  void restore(LaneMask lanes, unsigned barrier, const Lanes& members);
  /// WARPSYNC: each lane waits until all in its mask wait with the same mask, wherever they are.
  /// After a collective, these lanes go on at `resume`.
  Outcome meet(LaneMask lanes, const Lanes& masks, Meeting meeting, std::uint32_t resume);
  void end_collective();
  Outcome wait_for_block(LaneMask lanes);
  Outcome exit(LaneMask lanes);
  /// Lets the other paths run first, even those that wait for this one at BSYNC. It does not end
  /// the instruction. Returns whether another path runs now.
  bool yield();

  /// The same for two warps whose lanes will take turns in the same way.
  [[nodiscard]] std::size_t hash() const;

 private:
  // A path waits at one of the convergence barriers, or for one of these.
  static constexpr unsigned kBlock = kBarriers;
  static constexpr unsigned kMask = kBarriers + 1;
  static constexpr unsigned kNothing = kBarriers + 2;

  struct Path {
    std::uint32_t position;
    LaneMask lanes;
    unsigned waits_for = kNothing;
    LaneMask mask = 0;
    Meeting meeting = Meeting::Plain;
  };

  /// What one barrier holds for some lanes. Paths that take turns may each use the same barrier.
  struct Mark {
    unsigned barrier;
    LaneMask holders;
    LaneMask members;
  };

  void park(const Path& waiting);
  Outcome wait(LaneMask lanes, unsigned barrier);
  /// Ends the instruction for what is left of the running path, or else picks another path.
  Outcome carry_on();
  Outcome switch_path();
  void forget(LaneMask lanes, unsigned barrier);
  void release_complete_barriers();
  void release_complete_meetings();
  void release(unsigned barrier, LaneMask lanes);
  [[nodiscard]] LaneMask waiting_for(unsigned barrier) const;

  Path running_;
  LaneMask live_;
  LaneMask yielded_ = 0;
  std::vector<Path> parked_;  ///< The last one that waits for nothing runs next.
  std::vector<Mark> marks_;
  std::vector<Path> after_collective_;
};

}  // namespace weft::isa
