#include "models/gpu/sm/flip_sampler.h"

#include <bit>
#include <climits>

#include "sim/isa/semantics/registers.h"

namespace weft {
namespace {

/// A prime, so that the samples visit all of a loop's instructions.
constexpr int kBetweenSamples = 61;
/// After so many others, no partner is coming for a sample.
constexpr int kMostBeforePartner = 64;

std::optional<DataPath> path_of(const isa::Instruction& instruction) {
  using isa::Unit;
  switch (instruction.unit) {
    case Unit::Alu: return DataPath::Alu;
    case Unit::Multiply: return DataPath::Multiply;
    case Unit::MultiplyWide:
    case Unit::MultiplyHigh: return DataPath::MultiplyWide;
    case Unit::Half: return DataPath::Half;
    case Unit::Single: return DataPath::Single;
    case Unit::Double: return DataPath::Double;
    case Unit::Function:
    case Unit::FunctionWide: return DataPath::Function;
    case Unit::Exchange: return DataPath::Exchange;
    case Unit::Tensor:
      return instruction.result != isa::kDiscardRow ? std::optional{DataPath::Tensor}
                                                    : std::nullopt;
    case Unit::Shared:
      return instruction.access_bytes != 0 ? std::optional{DataPath::Shared} : std::nullopt;
    default: return std::nullopt;
  }
}

/// How many words of each lane a path carries at once.
unsigned width_of(DataPath path) {
  switch (path) {
    case DataPath::Double: return 2 * isa::kUpperWords;
    case DataPath::Function:
    case DataPath::Exchange:
    case DataPath::Tensor:
    case DataPath::Shared: return 1;
    default: return isa::kUpperWords;
  }
}

}  // namespace

void FlipSampler::note(const Warp& warp, const isa::Instruction& instruction,
                       CounterLedger& ledger) {
  int& countdown = until_sample_[warp.sub_core];
  const isa::Registers* const registers = warp.block->stream->registers(warp.index_in_block);
  if (registers == nullptr) {
    countdown = kBetweenSamples;
    return;
  }
  samples_ = samples_ ? std::move(samples_) : std::make_unique<std::array<Sample, kSubCores>>();
  Sample& sample = (*samples_)[warp.sub_core];
  const std::optional<DataPath> path = path_of(instruction);
  if (path && (!sample.path || sample.path == path)) {
    // A product's sums stand for all of its operands, which may not be in registers.
    const bool of_result =
        instruction.operation == isa::Operation::Load || path == DataPath::Tensor;
    const isa::Row data = of_result ? instruction.result : instruction.stored;
    Flips flips{0, std::uint64_t{width_of(*path)} * sizeof(isa::Lanes) * CHAR_BIT};
    for (unsigned word = 0; word < width_of(*path); ++word) {
      const isa::Lanes& lanes = (*registers)[path == DataPath::Shared || of_result
                                                 ? isa::Operand{data, isa::Operand::kRegisters}
                                                 : instruction.sources[word]];
      for (unsigned lane = 0; sample.path && lane < isa::kWarpSize; ++lane) {
        flips.flipped +=
            static_cast<unsigned>(std::popcount(lanes[lane] ^ sample.operands[word][lane]));
      }
      sample.operands[word] = lanes;
    }
    if (!std::exchange(sample.path, path)) {
      countdown = 0;
      return;
    }
    ledger.note_flips(*path, flips);
  } else if (countdown > -kMostBeforePartner) {
    return;
  }
  sample.path.reset();
  countdown = kBetweenSamples;
}

}  // namespace weft
