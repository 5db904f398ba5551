#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "sim/functional/pace.h"
#include "sim/isa/executor/grid.h"
#include "sim/isa/warp/access_forms.h"
#include "sim/memory/address_space.h"
#include "sim/runtime/region.h"

namespace weft {

/// One block, run for its results alone. Every access is immediate, but its warps take turns in
/// roughly the order that time would give them: one that waits for a load falls behind.
class FunctionalBlock {
 public:
  static constexpr Beats kNever = std::numeric_limits<Beats>::max();

  /// Starts the block. The grid, the pace and the memory must outlive it.
  /// `partition` is that of the L2 which its SM would be near.
  FunctionalBlock(isa::Grid& grid, std::uint64_t index, unsigned partition, const Pace& pace,
                  AddressSpace& memory);

  /// Runs it for a while, which is enough for most blocks to end. Its clock starts at `clock`, and
  /// advances by a cycle an instruction. Returns the number of warp instructions. Any `touches` get
  /// its accesses to global memory.
  std::uint64_t take_turn(Cycles clock, std::vector<Touch>* touches, Beats most = kNever);
  /// Lands its copies, for which others may be waiting. Returns any news for all of them.
  std::optional<isa::ClusterBarrier::News> share_with_cluster();
  void hear(unsigned rank, isa::ClusterBarrier::News news) {
    release(barrier_.cluster().hear(rank, news), 0);
  }

  [[nodiscard]] bool finished() const { return barrier_.all_exited(); }

 private:
  struct Warp {
    const isa::Instruction* next;
    isa::Outcome state = isa::Outcome::Continues;
    isa::RoughClock rough_clock{};
  };

  struct Turn {
    isa::MemoryAccess access;
    Cycles clock;
    std::vector<Touch>* touches;
    unsigned polls = 0;
  };

  /// The time of the slowest warp that can run.
  [[nodiscard]] Beats now() const;
  /// Until its time is `end`, and on while no other could tell. Returns whether it has opened a
  /// barrier.
  bool run_warp(unsigned index, Beats end, Turn& turn);
  /// Does what the instruction has left to the machine.
  void complete(const isa::Instruction& instruction, isa::LaneMask lanes, Turn& turn, Warp& warp);
  bool stop_at_barrier(unsigned index, const isa::Step& step);
  /// They go on together, at `time` or later. Returns whether there are any.
  bool release(isa::WarpMask freed, Beats time);
  void note_touches(const isa::Instruction& instruction, const isa::MemoryAccess& access,
                    Beats time, std::vector<Touch>& touches) const;
  void move_texels(const isa::Instruction& instruction, Turn& turn, Warp& warp);
  void move_data(const isa::Instruction& instruction, const isa::MemoryAccess& access);

  std::unique_ptr<isa::BlockStream> stream_;
  unsigned partition_;
  const Pace& pace_;
  AddressSpace& memory_;
  const isa::AccessForms& forms_ = isa::access_forms();
  std::vector<Warp> warps_;
  isa::BlockBarrier barrier_;
  Beats last_barrier_ = 0;  ///< When it opened.
  /// Copies take a while even here, so that a program which forgets to wait goes wrong as on a
  /// card.
  Beats copies_land_ = kNever;
};

}  // namespace weft
