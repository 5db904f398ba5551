#pragma once

#include <memory>

#include "models/base/counter_ledger.h"
#include "models/gpu/sm/warp.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// Now and then notes an instruction's operands, and counts the bits in which the next ones on the
/// same path of its sub-core differ.
class FlipSampler {
 public:
  /// Whether it looks at this block of a grid. Its warps cannot run ahead then.
  static bool watches(std::uint64_t block) { return block % 17 == 0; }
  /// Whether `note` wants to see the sub-core's instruction that is about to issue.
  bool is_due(unsigned sub_core) { return --until_sample_[sub_core] <= 0; }

  /// Before the instruction's step, or for a load after it.
  void note(const Warp& warp, const isa::Instruction& instruction, CounterLedger& ledger);

 private:
  using Operands = std::array<isa::Lanes, 2 * std::size_t{isa::kUpperWords}>;

  struct Sample {
    Operands operands;
    std::optional<DataPath> path;  ///< None once it has been compared.
  };

  std::array<int, kSubCores> until_sample_{1, 17, 29, 43};
  std::unique_ptr<std::array<Sample, kSubCores>> samples_;  ///< Null until the SM is used.
};

}  // namespace weft
