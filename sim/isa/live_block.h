#pragma once

#include <string_view>
#include <vector>

#include "sim/isa/live_grid.h"
#include "sim/isa/registers.h"

namespace weft::isa {

/// The executor: one block's registers, shared and local memory, and place in the code.
/// It knows nothing of time.
class LiveBlock final : public BlockStream {
 public:
  LiveBlock(const LiveGrid& grid, std::uint64_t index);

  Step step(unsigned warp, Cycles clock, MemoryAccess& access) override;

 private:
  struct Warp {
    Registers registers;
    Convergence convergence;
    unsigned first_thread;
  };

  Step execute(unsigned warp, Cycles clock, MemoryAccess& access);
  Step execute_in_trial(unsigned warp, Cycles clock, MemoryAccess& access);
  [[nodiscard]] std::size_t hash_of_warp(unsigned warp) const;

  Outcome control(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void jump_through_register(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void read_special(Warp& warp, const Instruction& instruction, LaneMask lanes, Cycles clock) const;
  void access_memory(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void prepare_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// Checks the addresses, and turns them into the machine's.
  void place_global(const Warp& warp, bool is_atomic, MemoryAccess& access) const;
  void place_lane(const Warp& warp, bool is_atomic, MemoryAccess& access, unsigned lane) const;
  /// For the spaces whose addresses run from zero to `size`.
  void check_within(const Warp& warp, const MemoryAccess& access, std::size_t size,
                    std::string_view space) const;
  void check_alignment(const Warp& warp, const MemoryAccess& access, unsigned lane) const;
  [[noreturn]] void fault(const Warp& warp, unsigned lane, std::string_view problem) const;

  const LiveGrid& grid_;
  const Instruction* code_;
  Dim3 coordinates_;
  std::size_t local_bytes_;  ///< Per thread.
  std::vector<Lanes> rows_;
  std::vector<Warp> warps_;
  std::vector<std::byte> shared_;
  std::vector<std::byte> local_;
  std::array<Lanes, 4> zeros_{};  ///< What a store of RZ reads.
  BlockWatch watch_;
};

}  // namespace weft::isa
