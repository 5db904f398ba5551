#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/runtime/device_info.h"
#include "sim/runtime/flat_memory.h"

namespace weft {

/// One launch, run for its results alone. Memory is coherent, and every access is immediate.
///
/// Warps and resident blocks take turns, so that one which waits for another's write ends.
class FunctionalKernel {
 public:
  FunctionalKernel(std::shared_ptr<isa::Grid> grid, const DeviceInfo& device, FlatMemory& memory);

  /// Gives one block a turn. `clock` advances by a cycle an instruction.
  void take_turn(Cycles& clock);

  [[nodiscard]] bool finished() const { return blocks_.empty() && next_block_ == block_count_; }
  [[nodiscard]] bool can_start_block() const {
    return next_block_ < block_count_ && blocks_.size() < resident_limit_;
  }
  [[nodiscard]] std::uint64_t blocks_left() const { return block_count_ - next_block_; }
  [[nodiscard]] std::uint64_t warp_instructions() const { return warp_instructions_; }

 private:
  struct Warp {
    const isa::Instruction* next;
    isa::Outcome state = isa::Outcome::Continues;
  };
  struct Block {
    std::unique_ptr<isa::BlockStream> stream;
    std::vector<Warp> warps;
    isa::BlockBarrier barrier;
  };

  Block next_in_turn();
  void run_warp(Block& block, unsigned index, Cycles& clock);
  void move_data(const isa::Instruction& instruction);

  std::shared_ptr<isa::Grid> grid_;
  FlatMemory& memory_;
  std::uint64_t block_count_;
  std::uint64_t resident_limit_;
  std::uint64_t next_block_ = 0;
  std::uint64_t turns_ = 0;
  unsigned polls_ = 0;  ///< In this turn.
  std::uint64_t warp_instructions_ = 0;
  std::deque<Block> blocks_;
  isa::MemoryAccess access_{};
};

}  // namespace weft
