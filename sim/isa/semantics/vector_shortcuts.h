// The commonest cases of the integer operations: no signs, a literal selector, a simple table.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_SHORTCUTS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_SHORTCUTS
#undef WEFT_VECTOR_SHORTCUTS
#else
#define WEFT_VECTOR_SHORTCUTS
#endif

#include <algorithm>

#include "sim/isa/semantics/vector_slice.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

HWY_INLINE PredicateBits move_word(const Slice& in) {
  in.write(in.word(0));
  return {};
}

HWY_INLINE PredicateBits plain_add(const Slice& in) {
  in.write(in.word(0) + in.word(1) + in.word(2));
  return {};
}

HWY_INLINE PredicateBits add_without_carry_out(const Slice& in) {
  in.write(in.plus_carry(in.plus_carry(in.word(0) + in.word(1) + in.word(2), 0), 1));
  return {};
}

/// Whether `a + b`, and perhaps one more, carried to give `sum`. The answer is the top bit.
HWY_INLINE Words carried(Words a, Words b, Words sum) { return blend_bits(sum, a & b, a | b); }

HWY_INLINE PredicateBits add_two_with_carry(const Slice& in) {
  const Words a = in.word(0);
  const Words b = in.flipped(1);
  const Words sum = in.plus_carry(a + b, 0);
  in.write(sum);
  return {in.above(carried(a, b, sum), 0x7fff'ffff)};
}

HWY_INLINE PredicateBits plain_multiply_add(const Slice& in) {
  in.write(in.word(0) * in.word(1) + in.word(2));
  return {};
}

HWY_INLINE PredicateBits plain_multiply_wide(const Slice& in) {
  const Product product = product_of(in.word(0), in.word(1));
  const Words addend = in.word(2);
  const Words addend_high = in.word(3);
  const Words low = in.plus_carry(product.low + addend, 0);
  const Words carry = hn::ShiftRight<31>(carried(product.low, addend, low));
  // A product's upper word has room for one carry.
  const Words high = product.high + carry + addend_high;
  in.write(low);
  in.write_high(high);
  return {in.mask_of(high < addend_high)};
}

/// The usual way to an element's address.
HWY_INLINE PredicateBits signed_multiply_wide(const Slice& in) {
  const Words a = in.word(0);
  const Words b = in.word(1);
  const Product product = product_of(a, b);
  const Words addend = in.word(2);
  const Words low = product.low + addend;
  const Words high = product.high - (sign_of(a) & b) - (sign_of(b) & a) + in.word(3) -
                     hn::VecFromMask(kWords, low < addend);
  in.write(low);
  in.write_high(high);
  return {};
}

/// For a table that is known when this is compiled, which folds it into an operation or two.
template <unsigned Table>
HWY_INLINE PredicateBits fixed_logic(const Slice& in) {
  in.write(look_up(Table, in.word(0), in.word(1), in.word(2)));
  return {};
}

HWY_INLINE PredicateBits unsigned_shift_by_literal(const Slice& in) {
  static constexpr Lanes kZeros{};
  const Modifiers modifiers = in.instruction.modifiers;
  const std::uint32_t width = modifiers.wide ? 64 : 32;
  const std::uint32_t asked = in.located.second_literal;
  const std::uint32_t distance = modifiers.wrap ? asked & (width - 1) : std::min(asked, width);
  // The result is 32 bits out of a row of words: zero, zero, low, high, and zeros from there on.
  const std::uint32_t start =
      (modifiers.high ? 96 : 64) + (modifiers.left ? 0 - distance : distance);
  const std::uint32_t* const low = in.located.sources[0];
  const std::uint32_t* const high = in.located.sources[2];
  const auto row = [=](std::uint32_t index) {
    const std::uint32_t* const rest = index == 3 ? high : kZeros.data();
    return index == 2 ? low : rest;
  };
  const auto bit = static_cast<int>(start % 32);
  // A distance beyond the word is undefined, hence two steps.
  in.write(hn::ShiftRightSame(hn::Load(kWords, row(start / 32) + in.first), bit) |
           hn::ShiftLeftSame(hn::ShiftLeft<1>(hn::Load(kWords, row(start / 32 + 1) + in.first)),
                             31 - bit));
  return {};
}

/// The same for a distance of up to a word.
template <bool Left, bool High>
HWY_INLINE PredicateBits word_shift_by_literal(const Slice& in) {
  const std::uint32_t asked = in.located.second_literal;
  const auto distance = static_cast<int>(asked);
  // A vector's shift by a whole word is undefined.
  if (HWY_UNLIKELY(asked - 1 >= 31)) {
    return unsigned_shift_by_literal(in);
  }
  if constexpr (Left) {
    in.write(High ? hn::ShiftLeftSame(in.word(2), distance) |
                        hn::ShiftRightSame(in.word(0), 32 - distance)
                  : hn::ShiftLeftSame(in.word(0), distance));
  } else {
    in.write(High ? hn::ShiftRightSame(in.word(2), distance)
                  : hn::ShiftRightSame(in.word(0), distance) |
                        hn::ShiftLeftSame(in.word(2), 32 - distance));
  }
  return {};
}

inline Compute shift_by_literal_for(Modifiers modifiers) {
  if (modifiers.wide) {
    return each_slice<unsigned_shift_by_literal>;
  }
  if (modifiers.left) {
    return modifiers.high ? each_slice<word_shift_by_literal<true, true>>
                          : each_slice<word_shift_by_literal<true, false>>;
  }
  return modifiers.high ? each_slice<word_shift_by_literal<false, true>>
                        : each_slice<word_shift_by_literal<false, false>>;
}

HWY_INLINE PredicateBits permute_by_literal(const Slice& in) {
  std::uint32_t nibbles = in.located.second_literal & 0xffff;
  nibbles = (nibbles | nibbles << 8) & 0x00ff'00ff;
  nibbles = (nibbles | nibbles << 4) & 0x0f0f'0f0f;
  // A table look-up gives zero for an index with the top bit, here of the other source's bytes.
  const std::uint32_t first_indices = (nibbles & 0x0303'0303) | (nibbles & 0x0404'0404) << 5;
  const auto own_word = hn::Iota(kOctets, 0) & hn::Set(kOctets, 12);
  const auto indices = own_word | hn::BitCast(kOctets, all(first_indices));
  auto bytes =
      hn::TableLookupBytesOr0(hn::BitCast(kOctets, in.word(0)), indices) |
      hn::TableLookupBytesOr0(hn::BitCast(kOctets, in.word(2)), indices ^ hn::Set(kOctets, 0x80));
  if (HWY_UNLIKELY((nibbles & 0x0808'0808) != 0)) {
    const auto signs = hn::VecFromMask(kOctets, hn::TestBit(bytes, hn::Set(kOctets, 0x80)));
    bytes = hn::IfThenElse(hn::TestBit(hn::BitCast(kOctets, all(nibbles)), hn::Set(kOctets, 8)),
                           signs, bytes);
  }
  in.write(hn::BitCast(kWords, bytes));
  return {};
}

inline Compute fixed_logic_for(unsigned table) {
  switch (table) {
    case 0x3c: return each_slice<fixed_logic<0x3c>>;  // a ^ b
    case 0x78: return each_slice<fixed_logic<0x78>>;  // a ^ (b & c)
    case 0x96: return each_slice<fixed_logic<0x96>>;  // a ^ b ^ c
    case 0xc0: return each_slice<fixed_logic<0xc0>>;  // a & b
    case 0xfc: return each_slice<fixed_logic<0xfc>>;  // a | b
    default: return nullptr;
  }
}

inline bool is_false(Predicate predicate) {
  return predicate.index == kFalse.index && predicate.negated;
}

/// As a link in a chain of carries does.
inline bool adds_only_two(const Instruction& add) {
  const Operand third = add.sources[2];
  return add.sources[0].sign == Operand::kPlain && add.sources[1].sign != Operand::kNegated &&
         third.table == Operand::kLiterals && third.row == 0 && third.sign == Operand::kPlain &&
         is_false(add.predicates[1]);
}

/// Null if the instruction needs its operation's general form.
inline Compute shortcut_for(const Instruction& instruction) {
  const bool is_plain = std::ranges::all_of(
      instruction.sources, [](Operand source) { return source.sign == Operand::kPlain; });
  const bool is_signed = instruction.modifiers.is_signed;
  const bool takes_carry = !is_false(instruction.predicates[0]);
  const bool has_literal = instruction.sources[1].table == Operand::kLiterals;
  const auto only_if = [](bool applies, Compute form) { return applies ? form : nullptr; };
  switch (instruction.operation) {
    case Operation::Move:
      return only_if(instruction.result_high == kDiscardRow, each_slice<move_word>);
    case Operation::Add: return only_if(is_plain, each_slice<plain_add>);
    case Operation::AddWithCarries:
      if (instruction.predicate_results[1] != kDiscardPredicate) {
        return nullptr;
      }
      return is_plain && instruction.predicate_results[0] == kDiscardPredicate
                 ? each_slice<add_without_carry_out>
                 : only_if(adds_only_two(instruction), each_slice<add_two_with_carry, 1>);
    case Operation::MultiplyAdd:
      return only_if(is_plain && !takes_carry, each_slice<plain_multiply_add>);
    case Operation::MultiplyWide:
      if (is_signed) {
        return only_if(
            is_plain && !takes_carry && instruction.predicate_results[0] == kDiscardPredicate,
            each_slice<signed_multiply_wide>);
      }
      return only_if(is_plain, instruction.predicate_results[0] == kDiscardPredicate
                                   ? each_slice<plain_multiply_wide>
                                   : each_slice<plain_multiply_wide, 1>);
    case Operation::Logic:
      return only_if(instruction.predicate_results[0] == kDiscardPredicate,
                     fixed_logic_for(instruction.truth_table));
    case Operation::Shift:
      return only_if(has_literal && !is_signed, shift_by_literal_for(instruction.modifiers));
    case Operation::Permute: return only_if(has_literal, each_slice<permute_by_literal>);
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
