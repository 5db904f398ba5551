#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/isa/decode/kernel.h"
#include "sim/runtime/device_info.h"

namespace weft {

class Schema;

/// The three caches on the way to an SM's instructions: a sub-core's, the SM's and the last level.
/// Each gives up its oldest line, and keeps the others from launch to launch.
///
/// Prefetching hides a miss's latency unless a jump leads to it, and leaves only the rate of
/// misses.
class InstructionCache {
 public:
  struct Params {
    Bytes size = 128_KiB;
    Cycles miss_interval{46};
    Bytes line = 128_B;
    Bytes sm_size = 32_KiB;
    Cycles sm_miss_latency{};
    Cycles sm_miss_interval{};
    Bytes sub_core_size = 8_KiB;
    Cycles sub_core_miss_latency{};
    unsigned prefetch = 3;
    Cycles cold_latency{};

    void describe(Schema& schema);
    void validate() const;
  };

  /// Where one kernel's lines are.
  struct Code;

  /// One warp's place in its code.
  struct Reader {
    Code* code = nullptr;  ///< Null for a trace without code, which is never waited for.
    const isa::Instruction* first = nullptr;
    const isa::Instruction* line_end = nullptr;
  };

  explicit InstructionCache(const Params& params);

  /// To be kept while any warp reads it.
  std::shared_ptr<Code> open(const isa::Kernel& kernel, Cycles cycle);
  /// From now on, a kernel that it has not met counts as having run before.
  void warm() { is_warm_ = true; }
  /// Moves the reader on to an instruction that is wanted in this cycle. Returns when it is there.
  Cycles fetch(Reader& reader, unsigned sub_core, const isa::Instruction& instruction, bool jumps,
               Cycles wanted);

 private:
  struct Line {
    std::uint64_t evicted_by = 0;  ///< The count of fills at which it leaves.
    Cycles ready;
  };

  struct Level {
    [[nodiscard]] bool holds(const Line& line) const { return line.evicted_by > fills; }
    void keep(Line& line, Cycles ready) { line = {++fills + capacity, ready}; }
    void fill(Line& line, Cycles wanted) {
      last_fill = std::max(wanted, last_fill + interval);
      keep(line, last_fill);
    }

    std::uint64_t capacity = 0;
    Cycles interval{};
    std::uint64_t fills = 0;
    Cycles last_fill{};
  };

  Cycles from_sm(Code& code, std::size_t place, bool is_late, Cycles wanted);
  /// The lines that were fetched ahead of a jump take room, and are there with its target.
  void keep_passed_over(Code& code, unsigned sub_core, std::size_t first, Cycles ready);

  Params params_;
  std::uint32_t instructions_in_line_;
  std::array<Level, kSubCores> sub_cores_;
  Level sm_;
  Level last_;
  std::uint64_t lines_opened_ = 0;
  bool is_warm_ = false;
  std::unordered_map<std::string, std::shared_ptr<Code>> kernels_;
};

}  // namespace weft
