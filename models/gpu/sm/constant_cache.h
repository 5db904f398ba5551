#pragma once

#include <map>
#include <vector>

#include "sim/core/units.h"
#include "sim/isa/warp/memory_access.h"

namespace weft {

class Schema;

/// What LDC reads through: a small cache in the SM, and behind it one that holds all constants once
/// they have come from the L2. Constants that instructions name as operands always hit.
class ConstantCache {
 public:
  struct Params {
    Cycles interval{1};
    Bytes size = 2_KiB;
    Cycles miss_latency{};
    Cycles cold_latency{};
    Bytes line = 64_B;
    unsigned cold_lines = 4;

    void describe(Schema& schema);
    void validate() const;
  };

  explicit ConstantCache(const Params& params);

  /// Serves one address at a time. Returns when the last has begun to hit.
  Cycles load(unsigned bank, const isa::MemoryAccess& access, Cycles cycle);
  /// Each launch does this.
  void invalidate();

 private:
  struct Line {
    std::uint64_t tag = 0;
    Cycles ready;
  };

  Cycles ready_at(unsigned bank, std::uint64_t address, Cycles cycle);

  Params params_;
  Cycles free_;
  std::vector<Line> lines_;
  std::map<std::uint64_t, Cycles> fetched_;
};

}  // namespace weft
