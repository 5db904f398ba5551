#pragma once

#include <string>
#include <vector>

#include "sim/isa/executor/grid.h"

namespace weft::accel_sim {

/// The architecture that an exported kernel claims: the nearest for which Accel-Sim has opcodes.
unsigned exported_architecture(unsigned architecture);

/// Writes a kernel's executed instructions as lines of tracer version 5, in Ampere's opcodes.
class LineWriter {
 public:
  /// The kernel must outlive it.
  explicit LineWriter(const isa::Kernel& kernel);

  void write(const isa::Instruction& instruction, isa::LaneMask lanes,
             const isa::MemoryAccess& access, std::string& out) const;

 private:
  /// The parts of a line that never change.
  struct Fixed {
    std::string pc;
    std::string operands;  ///< From the count of results to the last source.
    std::int32_t immediate = 0;
  };

  const isa::Instruction* code_;
  std::vector<Fixed> lines_;
};

}  // namespace weft::accel_sim
