// An operation states what it does in one lane. The loop over the lanes exists once, here.
#pragma once

#include "sim/isa/semantics/registers.h"

namespace weft::isa {

/// One lane's view of an instruction's inputs.
struct LaneInputs {
  const Registers& registers;
  const Instruction& instruction;
  unsigned lane;

  [[nodiscard]] std::uint32_t word(unsigned source) const {
    return registers[instruction.sources[source]][lane];
  }
  [[nodiscard]] std::uint64_t pair(unsigned low, unsigned high) const {
    return std::uint64_t{word(high)} << 32 | word(low);
  }
  /// A source of up to 64 bits.
  [[nodiscard]] std::uint64_t wide(unsigned source) const {
    return pair(source, source + kUpperWords);
  }
  /// `value` with the sign of a source, as an adder sees it.
  [[nodiscard]] std::uint64_t with_sign(unsigned source, std::uint32_t value) const {
    const Operand operand = instruction.sources[source];
    return std::uint64_t{value ^ operand.flip()} + operand.increment();
  }
  [[nodiscard]] std::uint64_t addend(unsigned source) const {
    return with_sign(source, word(source));
  }
  [[nodiscard]] unsigned predicate(unsigned index) const {
    return registers[instruction.predicates[index]] >> lane & 1;
  }
  /// The outcome of a comparison, joined with the first predicate.
  [[nodiscard]] bool combined(bool value) const {
    const bool other = predicate(0) != 0;
    if (instruction.combine == Combine::Xor) {
      return value != other;
    }
    return instruction.combine == Combine::And ? value && other : value || other;
  }
};

struct LaneResult {
  std::uint64_t value = 0;
  bool first = false;  ///< The predicate results.
  bool second = false;
};

template <LaneResult (*Lane)(const LaneInputs&)>
void each_lane(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  LaneMask first = 0;
  LaneMask second = 0;
  for_each_bit(lanes, [&](unsigned lane) {
    const LaneResult result = Lane({registers, instruction, lane});
    registers.row(instruction.result)[lane] = static_cast<std::uint32_t>(result.value);
    registers.row(instruction.result_high)[lane] = static_cast<std::uint32_t>(result.value >> 32);
    first |= static_cast<LaneMask>(result.first) << lane;
    second |= static_cast<LaneMask>(result.second) << lane;
  });
  registers.set_predicate(instruction.predicate_results[0], first, lanes);
  registers.set_predicate(instruction.predicate_results[1], second, lanes);
}

}  // namespace weft::isa
