#pragma once

#include <map>
#include <memory>

#include "sim/isa/executor/grid.h"
#include "sim/runtime/activity.h"

namespace weft {

/// What each instruction of each kernel has cost so far, on all GPUs together.
class InstructionTally {
 public:
  /// `instruction` is one of the grid's kernel. The reference lasts until the next call.
  InstructionUse& use_of(const isa::Grid& grid, const isa::Instruction& instruction);

  /// In the order in which the kernels first ran.
  [[nodiscard]] const std::vector<KernelCode>& code() const { return code_; }

 private:
  /// It keeps the kernels alive, so that no other can come to have the same address.
  std::map<std::shared_ptr<const isa::Kernel>, std::size_t> places_;
  std::vector<KernelCode> code_;
};

}  // namespace weft
