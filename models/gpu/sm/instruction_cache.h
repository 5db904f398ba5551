#pragma once

#include <vector>

#include "sim/core/units.h"
#include "sim/isa/decode/kernel.h"

namespace weft {

class Schema;

/// The last level of instruction cache. Prefetching hides the levels before it and its own latency,
/// so only the rate of its misses shows, in kernels that do not fit.
class InstructionCache {
 public:
  struct Params {
    Bytes size = 128_KiB;
    Cycles miss_interval{46};
    Bytes line = 128_B;

    void describe(Schema& schema);
  };

  explicit InstructionCache(const Params& params) : params_(params) {}

  [[nodiscard]] bool holds(const isa::Kernel& kernel) const {
    return Bytes{kernel.instructions().size() * isa::kInstructionBytes} <= params_.size;
  }
  /// When an instruction that is wanted in this cycle is there.
  Cycles fetch(const isa::Kernel& kernel, const isa::Instruction& instruction, Cycles wanted);

 private:
  struct Line {
    std::uint64_t evicted_by = 0;  ///< The count of fills at which it leaves.
    Cycles ready;
  };

  Params params_;
  std::vector<Line> lines_;  ///< By place in the code. Long kernels that run together share them.
  std::uint64_t fills_ = 0;
  Cycles last_fill_;
};

}  // namespace weft
