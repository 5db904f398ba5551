// The hot operations in host vector instructions. Highway compiles this file once per instruction
// set, by including it again, and picks the best one at run time. `scalar_form` defines
// what they must compute.
#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/registers.h"

// Vectors of unknown size cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/isa/semantics/vector_arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/isa/semantics/vector_conversions.h"
#include "sim/isa/semantics/vector_shortcuts.h"

HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

Compute form_for_target(const Instruction& /*instruction*/) { return nullptr; }

#else

/// A 32-bit sum that counts its carries.
struct Sum {
  Words value;
  Words carries = hn::Zero(kWords);

  HWY_INLINE void add(Words addend) {
    value = value + addend;
    carries = carries - hn::VecFromMask(kWords, value < addend);
  }
};

HWY_INLINE PredicateBits move(const Slice& in) {
  const Words high = in.word(1);
  in.write(in.word(0));
  in.write_high(high);
  return {};
}

HWY_INLINE PredicateBits select(const Slice& in) {
  in.write(hn::IfThenElse(in.predicate(0), in.word(0), in.word(1)));
  return {};
}

HWY_INLINE PredicateBits add(const Slice& in) {
  in.write(in.flipped(0) + in.flipped(1) + in.flipped(2) +
           all(in.increment(0) + in.increment(1) + in.increment(2)));
  return {};
}

HWY_INLINE PredicateBits add_with_carries(const Slice& in) {
  const Words increments = all(in.increment(0) + in.increment(1) + in.increment(2));
  Sum sum{in.flipped(0)};
  sum.add(in.flipped(1));
  sum.add(in.flipped(2));
  sum.add(in.plus_carry(in.plus_carry(increments, 0), 1));
  in.write(sum.value);
  return {in.above(sum.carries, 0), in.above(sum.carries, 1)};
}

HWY_INLINE PredicateBits multiply_add(const Slice& in) {
  in.write(in.word(0) * in.word(1) + in.flipped(2) + in.plus_carry(all(in.increment(2)), 0));
  return {};
}

HWY_INLINE PredicateBits multiply_wide(const Slice& in) {
  const Words a = in.word(0);
  const Words b = in.word(1);
  const Product product = product_of(a, b);
  Sum low{product.low};
  Sum high{product.high};
  if (in.instruction.modifiers.is_signed) {
    high.value = high.value - (sign_of(a) & b) - (sign_of(b) & a);
  }
  low.add(in.flipped(2));
  low.add(in.plus_carry(all(in.increment(2)), 0));
  high.add(in.flipped(3));
  high.add(low.carries);
  in.write(low.value);
  in.write_high(high.value);
  return {in.above(high.carries, 0)};
}

HWY_INLINE PredicateBits logic(const Slice& in) {
  const Words result = look_up(in.instruction.truth_table, in.word(0), in.word(1), in.word(2));
  in.write(result);
  return {in.above(result, 0) | in.mask_of(in.predicate(0))};
}

/// The word of `high:low` that starts at bit `start`, for `start` from 0 to 31.
HWY_INLINE Words word_at(Words low, Words high, Words start) {
  return (low >> start) | (hn::ShiftLeft<1>(high) << (all(31) - start));
}

HWY_INLINE PredicateBits shift(const Slice& in) {
  const Modifiers modifiers = in.instruction.modifiers;
  const std::uint32_t width = modifiers.wide ? 64 : 32;
  const Words distance =
      modifiers.wrap ? in.word(1) & all(width - 1) : hn::Min(in.word(1), all(width));
  const Words low = in.word(0);
  const Words high = in.word(2);
  const Words zero = hn::Zero(kWords);
  // The result is 32 bits out of a row of words: zero, zero, low, high for a left shift, and
  // low, high, fill, fill for a right shift.
  const Words base = all(modifiers.high ? 32 : 0);
  const Words start = modifiers.left ? base + all(64) - distance : base + distance;
  const Words index = hn::ShiftRight<5>(start);
  const Words fill = modifiers.is_signed ? sign_of(high) : zero;
  in.write(modifiers.left ? word_at(pick(index, zero, zero, low, high),
                                    pick(index, zero, low, high, zero), start & all(31))
                          : word_at(pick(index, low, high, fill, fill),
                                    pick(index, high, fill, fill, fill), start & all(31)));
  return {};
}

HWY_INLINE PredicateBits shift_add(const Slice& in) {
  const Instruction& instruction = in.instruction;
  const int distance = instruction.shift_distance;
  const Words low = in.word(0);
  Words shifted = hn::ShiftLeftSame(low, distance);
  if (instruction.modifiers.high) {
    const Words high = instruction.modifiers.is_signed ? sign_of(low) : in.word(2);
    shifted = hn::ShiftLeftSame(high, distance) |
              hn::ShiftRightSame(hn::ShiftRight<1>(low), 31 - distance);
  }
  Sum sum{shifted ^ all(instruction.sources[0].flip())};
  sum.add(in.flipped(1));
  sum.add(in.plus_carry(all(in.increment(0) + in.increment(1)), 0));
  in.write(sum.value);
  return {in.above(sum.carries, 0)};
}

HWY_INLINE PredicateBits permute(const Slice& in) {
  in.write(permuted(in, in.word(1)));
  return {};
}

HWY_INLINE PredicateBits compare(const Slice& in) {
  const Instruction& instruction = in.instruction;
  const Words bias = all(instruction.modifiers.is_signed ? 0x8000'0000 : 0);
  const Words a = in.word(0) ^ bias;
  const Words b = in.word(1) ^ bias;
  const LaneMask less = in.mask_of(a < b);
  const LaneMask greater = in.mask_of(b < a);
  const LaneMask equal = in.mask_of(a == b);
  const LaneMask if_less = (instruction.orderings & kLess) != 0 ? kAllLanes : 0;
  const LaneMask if_greater = (instruction.orderings & kGreater) != 0 ? kAllLanes : 0;
  LaneMask if_equal = (instruction.orderings & kEqual) != 0 ? kAllLanes : 0;
  if (instruction.modifiers.extended) {
    if_equal = in.located.predicates[1];
  }
  return combined(in, (less & if_less) | (greater & if_greater) | (equal & if_equal),
                  less | greater | equal);
}

HWY_INLINE PredicateBits extreme(const Slice& in) {
  const Words bias = all(in.instruction.format == Format::S32 ? kSignBit : 0);
  const Words a = in.word(0) ^ bias;
  const Words b = in.word(1) ^ bias;
  const Words c = in.word(2) ^ bias;
  in.write(hn::IfThenElse(in.predicate(0), hn::Min(hn::Min(a, b), c), hn::Max(hn::Max(a, b), c)) ^
           bias);
  return {};
}

HWY_INLINE PredicateBits absolute(const Slice& in) {
  const Words sign = sign_of(in.word(0));
  in.write((in.word(0) ^ sign) - sign);
  return {};
}

Compute form_for_target(const Instruction& instruction) {
  if (const Compute shortcut = shortcut_for(instruction)) {
    return shortcut;
  }
  const bool is_plain_word =
      layout_of(instruction.format).bits == 32 && !instruction.modifiers.rectifies;
  switch (instruction.operation) {
    case Operation::Move: return each_slice<move>;
    case Operation::Select: return each_slice<select>;
    case Operation::Add: return each_slice<add>;
    case Operation::AddWithCarries:
      return instruction.predicate_results[1] == kDiscardPredicate
                 ? each_slice<add_with_carries, 1>
                 : each_slice<add_with_carries, 2>;
    case Operation::MultiplyAdd: return each_slice<multiply_add>;
    case Operation::MultiplyWide: return each_slice<multiply_wide, 1>;
    case Operation::Logic:
      return instruction.predicate_results[0] == kDiscardPredicate ? each_slice<logic>
                                                                   : each_slice<logic, 1>;
    case Operation::Shift: return each_slice<shift>;
    case Operation::ShiftAdd: return each_slice<shift_add, 1>;
    case Operation::Permute: return each_slice<permute>;
    case Operation::Compare: return each_slice<compare, 2>;
    case Operation::Extreme: return is_plain_word ? each_slice<extreme> : nullptr;
    case Operation::Absolute: return each_slice<absolute>;
    case Operation::Convert:
    case Operation::RoundToInteger:
    case Operation::PackFloats: return conversion_for_target(instruction);
    default:
      return instruction.modifiers.halves ? half_form_for_target(instruction)
                                          : float_form_for_target(instruction);
  }
}

#endif

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::isa {

HWY_EXPORT(form_for_target);

Compute common_vector_form(const Instruction& instruction) {
  return HWY_DYNAMIC_DISPATCH(form_for_target)(instruction);
}

}  // namespace weft::isa
#endif
