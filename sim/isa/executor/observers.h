// What the executor tells those who check a program. They only watch, and change nothing.
#pragma once

#include <span>

#include "sim/isa/executor/grid.h"
#include "sim/memory/allocation_map.h"

namespace weft::isa {

/// One thread's access to memory that is mapped, but that it was not given.
struct StrayAccess {
  std::uint32_t instruction;  ///< Its index in the kernel.
  Dim3 block;
  unsigned thread;  ///< Its number in the block.
  Space space;
  Address address;
  Bytes size;
  Allocation nearest;  ///< Outside global memory, all that the kernel has of that space.
  bool is_freed = false;
};

/// Follows one block, on whichever thread runs it.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  /// Comes while `memory` is still unchanged. Of a copy, `access` gives its shared side, and
  /// as its data words that are equal where their sources are.
  virtual void on_shared(unsigned warp, LaneMask running, const Instruction& instruction,
                         const MemoryAccess& access, std::span<const std::byte> memory) = 0;
  virtual void on_global(unsigned warp, const Instruction& instruction) = 0;
  /// The barrier at this shared address will count the bytes that the warp has just asked for.
  virtual void on_bulk_copy(unsigned warp, const Instruction& instruction,
                            std::uint32_t barrier) = 0;
  /// After a branch, a barrier, a fence or the like. `running` are the lanes that go on next.
  virtual void on_control(unsigned warp, const Instruction& instruction, const Step& step,
                          LaneMask running) = 0;
};

}  // namespace weft::isa
