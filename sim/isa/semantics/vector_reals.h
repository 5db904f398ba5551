// Numbers of any format, taken apart and rounded, as soft_float.h does for one lane.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_REALS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_REALS
#undef WEFT_VECTOR_REALS
#else
#define WEFT_VECTOR_REALS
#endif

#include "sim/isa/semantics/vector_halves.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

HWY_INLINE auto as_signed(Words words) { return hn::BitCast(kSignedWords, words); }
HWY_INLINE Words all_signed(int value) { return all(static_cast<std::uint32_t>(value)); }
HWY_INLINE Words signed_max(Words a, Words b) {
  return bits_of(hn::Max(as_signed(a), as_signed(b)));
}
HWY_INLINE Words signed_min(Words a, Words b) {
  return bits_of(hn::Min(as_signed(a), as_signed(b)));
}
HWY_INLINE Flags signed_less(Words a, Words b) {
  return hn::RebindMask(kWords, as_signed(a) < as_signed(b));
}
HWY_INLINE Flags is_zero(Words words) { return words == hn::Zero(kWords); }
HWY_INLINE Flags is_negative(Words words) { return hn::TestBit(words, all(kSignBit)); }
HWY_INLINE Words one_if_any(Words words) { return hn::Min(words, all(1)); }

/// The number of the highest bit that is set, or -1.
HWY_INLINE Words top_bit_of(Words words) {
  // With the next bit clear, the conversion cannot round up to another power of two.
  const Words half = hn::ShiftRight<1>(hn::AndNot(hn::ShiftRight<1>(words), words));
  return signed_max(hn::ShiftRight<23>(bits_of(singles_from(half))) - all(126),
                    one_if_any(words) - all(1));
}

/// The integer of so many bits that starts at bit `first`.
HWY_INLINE Words integer_in(Words words, unsigned first, const Layout& layout) {
  const int unused = 32 - static_cast<int>(layout.bits);
  const Words top = hn::ShiftLeftSame(words, unused - static_cast<int>(first));
  return layout.is_signed ? bits_of(hn::ShiftRightSame(as_signed(top), unused))
                          : hn::ShiftRightSame(top, unused);
}

/// A float format as it is with its sign in a word's top bit. Of a double, that is the upper word.
struct AtTop {
  explicit constexpr AtTop(const Layout& layout)
      : unused(layout.bits < 32 ? 32 - static_cast<int>(layout.bits) : 0),
        least_normal(static_cast<std::uint32_t>(layout.least_normal() << (64 - layout.bits) >> 32)),
        infinity(kSignBit - least_normal) {}

  [[nodiscard]] HWY_INLINE Flags is_nan(Words bits) const {
    return all(infinity) < (bits & all(~kSignBit));
  }

  int unused;
  std::uint32_t least_normal;
  std::uint32_t infinity;
};

HWY_INLINE Words unsigned_at_top(const Slice& in, const AtTop& format, unsigned source,
                                 unsigned half) {
  return hn::ShiftLeftSame(hn::ShiftRightSame(in.word(source), in.instruction.parts[source][half]),
                           format.unused);
}

/// As `number_in`, for floats of up to 32 bits.
HWY_INLINE Words number_at_top(const Slice& in, const AtTop& format, unsigned source,
                               unsigned half = 0) {
  const Operand::Sign sign = in.instruction.sources[source].sign;
  const Words bits = with_sign(unsigned_at_top(in, format, source, half), sign) ^
                     all(half == 0 && (sign & Operand::kLowerHalfNegated) != 0 ? kSignBit : 0);
  return in.instruction.modifiers.flushes
             ? hn::IfThenElse(is_zero(bits & all(format.infinity)), bits & all(kSignBit), bits)
             : bits;
}

/// The same as a single.
HWY_INLINE Words single_of(const Slice& in, unsigned source, unsigned half = 0) {
  const Words bits =
      number_at_top(in, AtTop(layout_of(in.instruction.source_format)), source, half);
  return in.instruction.source_format == Format::F16
             ? widened<Format::F16>(hn::ShiftRight<16>(bits))
             : bits;
}

/// Enough of a number to round it to a single.
struct Reals {
  static constexpr int kPoint = 30;

  Words sign;
  Words exponent;
  Words significand;  ///< Its lowest bit stands for all below. Unless it is subnormal, it starts at
                      ///< the point.
  Flags is_infinite;
  Flags is_nan;
};

/// From the top word of a float, and any word below it.
template <unsigned FractionBits, int Bias>
HWY_INLINE Reals unpacked(Words top, Words rest) {
  constexpr int kRoom = Reals::kPoint - FractionBits;
  constexpr std::uint32_t kInfinity = kSignBit - (1U << FractionBits);
  const Words magnitude = top & all(~kSignBit);
  const Words above_least = hn::Max(hn::ShiftRight<FractionBits>(magnitude), all(1)) - all(1);
  const Words fraction = magnitude - hn::ShiftLeft<FractionBits>(above_least);
  const Words ranked = magnitude | one_if_any(rest);
  return {top & all(kSignBit), above_least + all_signed(1 - Bias),
          hn::ShiftLeft<kRoom>(fraction) | hn::ShiftRight<32 - kRoom>(rest) |
              one_if_any(hn::ShiftLeft<kRoom>(rest)),
          ranked == all(kInfinity), all(kInfinity) < ranked};
}

HWY_INLINE Reals unpacked_singles(Words singles) {
  return unpacked<23, 127>(singles, hn::Zero(kWords));
}

HWY_INLINE Reals unpacked_integers(Words low, Words high, bool is_signed) {
  constexpr int kBelowAll = -200;
  const Words sign = is_signed ? sign_of(high) : hn::Zero(kWords);
  high = (high ^ sign) - hn::IfThenElseZero(is_zero(low), sign);
  low = (low ^ sign) - sign;
  const Flags is_short = is_zero(high);
  const Words first = hn::IfThenElse(is_short, low, high);
  const Words second = hn::IfThenZeroElse(is_short, low);
  const Words top = top_bit_of(first | all(1));
  const Words leading = first << (all(31) - top) | hn::ShiftRight<1>(second) >> top;
  return {sign & all(kSignBit),
          hn::IfThenElse(is_zero(first), all_signed(kBelowAll),
                         top + hn::IfThenZeroElse(is_short, all(32))),
          hn::ShiftRight<1>(leading) | (leading & all(1)) | one_if_any(second << (all(31) - top)),
          hn::FirstN(kWords, 0), hn::FirstN(kWords, 0)};
}

/// As `pack_float`, for up to 32 bits.
HWY_INLINE Words packed(const Layout& layout, const Reals& value, Rounding rounding, bool flushes) {
  const auto fraction_bits = static_cast<int>(layout.fraction_bits);
  const auto word = [](std::uint64_t bits)
                        HWY_ATTR { return all(static_cast<std::uint32_t>(bits)); };
  const Words field = value.exponent + all_signed(layout.bias());
  const Words used = signed_max(field, all(flushes ? 0 : 1));
  const Words wanted = used - field + all_signed(Reals::kPoint - fraction_bits);
  const Words dropped = hn::Min(wanted, all(31));
  const Words significand =
      hn::IfThenElse(wanted == dropped, value.significand, one_if_any(value.significand));
  const Words rest = (all(1) << dropped) - all(1);
  Words increment = hn::ShiftRight<1>(rest) + (significand >> dropped & all(1));
  Words greatest = word(layout.infinity());
  if (rounding != Rounding::NearestEven) {
    const Words is_away = (sign_of(value.sign) ^ all(rounding == Rounding::Up ? ~0U : 0)) &
                          all(rounding == Rounding::TowardZero ? 0 : ~0U);
    increment = rest & is_away;
    greatest = greatest - all(1) - is_away;
  }
  Words magnitude = hn::ShiftLeftSame(signed_min(used, all_signed(2 * layout.bias() + 1)) - all(1),
                                      fraction_bits) +
                    ((significand + increment) >> dropped);
  if (flushes) {
    magnitude =
        hn::IfThenZeroElse(signed_less(magnitude - word(layout.least_normal()), all(0)), magnitude);
  }
  magnitude =
      hn::IfThenElse(value.is_infinite, word(layout.infinity()), hn::Min(magnitude, greatest));
  return hn::IfThenElse(
      value.is_nan, word(layout.default_nan()),
      magnitude | hn::ShiftRightSame(value.sign, 32 - static_cast<int>(layout.bits)));
}

/// As `float_result`, for up to 32 bits.
HWY_INLINE Words float_result_of(const Instruction& instruction, const Reals& value) {
  const Layout& layout = layout_of(instruction.format);
  const Words bits = packed(layout, value, instruction.rounding, instruction.modifiers.flushes);
  const auto beyond = [&](std::uint64_t bound)
                          HWY_ATTR { return all(static_cast<std::uint32_t>(bound)) < bits; };
  if (instruction.modifiers.saturates) {
    return hn::IfThenZeroElse(beyond(layout.infinity()),
                              hn::Min(bits, all(static_cast<std::uint32_t>(layout.one()))));
  }
  return instruction.modifiers.rectifies ? hn::IfThenZeroElse(beyond(layout.sign() - 1), bits)
                                         : bits;
}

// A slice's lanes fill two vectors of doubles.

using Doubles = hn::Vec<decltype(kDoubles)>;

template <bool Upper, class Tag, class Vector>
HWY_INLINE auto promoted(Tag tag, Vector numbers) {
  if constexpr (Upper) {
    return hn::PromoteTo(tag, hn::UpperHalf(hn::Half<hn::DFromV<Vector>>{}, numbers));
  } else {
    return hn::PromoteTo(tag, hn::LowerHalf(numbers));
  }
}

template <bool Upper>
HWY_INLINE Doubles doubles_from(Words signed_integers) {
  return promoted<Upper>(kDoubles, as_signed(signed_integers));
}

struct WordPairs {
  Words low;
  Words high;
};

/// Of what `half` gives for the lower lanes and for the upper ones.
template <class Half>
HWY_INLINE WordPairs of_both_halves(Half half) {
  const Words lower = bits_of(half(std::false_type{}));
  const Words upper = bits_of(half(std::true_type{}));
  return {hn::ConcatEven(kWords, upper, lower), hn::ConcatOdd(kWords, upper, lower)};
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
