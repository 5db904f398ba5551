#pragma once

#include <functional>
#include <span>

#include "sim/isa/executor/grid.h"

namespace weft::isa {

/// Follows one block, on whichever thread runs it. It ends with the block.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;

  /// Whether it needs `on_step`, which slows the functional backend.
  [[nodiscard]] virtual bool wants_steps() const { return false; }
  /// After each instruction. `access` describes it if it is a load, a store or an atomic.
  virtual void on_step(unsigned /*warp*/, const Instruction& /*instruction*/, const Step& /*step*/,
                       const MemoryAccess& /*access*/) {}

  // The rest come from within the executor, and so not in a replay.

  /// Comes while `memory` is still unchanged. Of a copy, `access` gives its shared side, and
  /// as its data words that are equal where their sources are.
  virtual void on_shared(unsigned /*warp*/, LaneMask /*running*/,
                         const Instruction& /*instruction*/, const MemoryAccess& /*access*/,
                         std::span<const std::byte> /*memory*/) {}
  virtual void on_global(unsigned /*warp*/, const Instruction& /*instruction*/) {}
  /// The barrier at this shared address will count the bytes that the warp has just asked for.
  virtual void on_bulk_copy(unsigned /*warp*/, const Instruction& /*instruction*/,
                            std::uint32_t /*barrier*/) {}
  /// After a branch, a barrier, a fence or the like. `running` are the lanes that go on next.
  virtual void on_control(unsigned /*warp*/, const Instruction& /*instruction*/,
                          const Step& /*step*/, LaneMask /*running*/) {}
  /// `report` tells the user of a fault that the block survives. It holds for as long as the grid.
  virtual void on_finding(const std::function<void()>& report) { report(); }
};

}  // namespace weft::isa
