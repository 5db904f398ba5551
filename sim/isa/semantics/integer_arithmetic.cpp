// What moves, sums, products, logic and comparisons of integers mean.
#include <algorithm>

#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/lane_function.h"
#include "sim/memory/address.h"

namespace weft::isa {
namespace {

LaneResult move(const LaneInputs& in) { return {in.pair(0, 1)}; }

LaneResult select(const LaneInputs& in) { return {in.word(in.predicate(0) != 0 ? 0 : 1)}; }

LaneResult add(const LaneInputs& in) {
  const std::uint64_t sum =
      in.addend(0) + in.addend(1) + in.addend(2) + in.predicate(0) + in.predicate(1);
  return {sum, sum >> 32 >= 1, sum >> 32 >= 2};
}

LaneResult multiply_add(const LaneInputs& in) {
  return {std::uint64_t{in.word(0)} * in.word(1) + in.addend(2) + in.predicate(0)};
}

LaneResult multiply_wide(const LaneInputs& in) {
  const auto extend = [&](unsigned source) -> std::uint64_t {
    const std::uint32_t word = in.word(source);
    return in.instruction.modifiers.is_signed
               ? static_cast<std::uint64_t>(static_cast<std::int32_t>(word))
               : word;
  };
  const std::uint64_t product = extend(0) * extend(1);
  const std::uint64_t low = (product & 0xffff'ffff) + in.addend(2) + in.predicate(0);
  const std::uint64_t high = (product >> 32) + in.addend(3) + (low >> 32);
  return {high << 32 | (low & 0xffff'ffff), high >> 32 != 0};
}

unsigned look_up(const LaneInputs& in, unsigned a, unsigned b, unsigned c) {
  return unsigned{in.instruction.truth_table} >> (4 * (a & 1) + 2 * (b & 1) + (c & 1)) & 1;
}

LaneResult logic(const LaneInputs& in) {
  std::uint32_t result = 0;
  for (unsigned bit = 0; bit < 32; ++bit) {
    result |= look_up(in, in.word(0) >> bit, in.word(1) >> bit, in.word(2) >> bit) << bit;
  }
  return {result, result != 0 || in.predicate(0) != 0};
}

/// A predicate has a bit for each lane, so this takes all at once.
void predicate_logic(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  LaneMask result = 0;
  for_each_bit(unsigned{instruction.truth_table}, [&](unsigned row) {
    const auto where = [&](unsigned source, unsigned bit) {
      const LaneMask value = registers[instruction.predicates[source]];
      return (row & bit) != 0 ? value : ~value;
    };
    result |= where(0, 4) & where(1, 2) & where(2, 1);
  });
  registers.set_predicate(instruction.predicate_results[0], result, lanes);
}

LaneResult sign_logic(const LaneInputs& in) {
  return {0, look_up(in, in.word(0) >> 31, in.word(1) >> 31, in.word(2) >> 31) != 0};
}

LaneResult shift(const LaneInputs& in) {
  const Modifiers modifiers = in.instruction.modifiers;
  const unsigned width = modifiers.wide ? 64 : 32;
  const unsigned distance = modifiers.wrap ? in.word(1) % width : std::min(in.word(1), width);
  std::uint64_t value = in.pair(0, 2);
  // Two steps, because C++ cannot shift by the whole width.
  for (const unsigned step : {distance / 2, distance - distance / 2}) {
    if (modifiers.left) {
      value <<= step;
    } else if (modifiers.is_signed) {
      value = static_cast<std::uint64_t>(static_cast<std::int64_t>(value) >> step);
    } else {
      value >>= step;
    }
  }
  return {modifiers.high ? value >> 32 : value};
}

LaneResult shift_add(const LaneInputs& in) {
  const Modifiers modifiers = in.instruction.modifiers;
  const std::uint64_t value =
      modifiers.is_signed ? static_cast<std::uint64_t>(static_cast<std::int32_t>(in.word(0)))
                          : in.pair(0, 2);
  const auto shifted = static_cast<std::uint32_t>(value << in.instruction.shift_distance >>
                                                  (modifiers.high ? 32 : 0));
  const std::uint64_t sum = in.with_sign(0, shifted) + in.addend(1) + in.predicate(0);
  return {sum, sum >> 32 != 0};
}

std::uint32_t permuted(const LaneInputs& in, std::uint32_t nibbles) {
  std::uint32_t result = 0;
  for (unsigned position = 0; position < 4; ++position) {
    const unsigned nibble = nibbles >> (4 * position);
    auto byte = static_cast<std::uint32_t>(in.pair(0, 2) >> (8 * (nibble & 7)) & 0xff);
    if ((nibble & 8) != 0) {
      byte = byte >= 0x80 ? 0xff : 0;
    }
    result |= byte << (8 * position);
  }
  return result;
}

LaneResult permute(const LaneInputs& in) { return {permuted(in, in.word(1))}; }

LaneResult permute_by_mode(const LaneInputs& in) {
  return {
      permuted(in, kNibblesOfPermuteModes[index_of(in.instruction.permute_mode)][in.word(1) & 3])};
}

LaneResult compare(const LaneInputs& in) {
  const Instruction& instruction = in.instruction;
  const std::uint32_t bias = instruction.modifiers.is_signed ? 0x8000'0000 : 0;
  const std::uint32_t a = in.word(0) ^ bias;
  const std::uint32_t b = in.word(1) ^ bias;
  bool holds = (instruction.orderings & (a < b ? kLess : kGreater)) != 0;
  if (a == b) {
    holds = instruction.modifiers.extended ? in.predicate(1) != 0
                                           : (instruction.orderings & kEqual) != 0;
  }
  return {0, in.combined(holds), in.combined(!holds)};
}

}  // namespace

Compute integer_arithmetic_form(Operation operation) {
  switch (operation) {
    case Operation::Move: return each_lane<move>;
    case Operation::Select: return each_lane<select>;
    case Operation::Add:
    case Operation::AddWithCarries: return each_lane<add>;
    case Operation::MultiplyAdd: return each_lane<multiply_add>;
    case Operation::MultiplyWide: return each_lane<multiply_wide>;
    case Operation::Logic: return each_lane<logic>;
    case Operation::Shift: return each_lane<shift>;
    case Operation::ShiftAdd: return each_lane<shift_add>;
    case Operation::Permute: return each_lane<permute>;
    case Operation::Compare: return each_lane<compare>;
    case Operation::PredicateLogic: return predicate_logic;
    case Operation::SignLogic: return each_lane<sign_logic>;
    case Operation::PermuteByMode: return each_lane<permute_by_mode>;
    default: return nullptr;
  }
}

}  // namespace weft::isa
