// The hot floating-point operations on the host's own unit, which rounds as a GPU does.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_FLOATS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_FLOATS
#undef WEFT_VECTOR_FLOATS
#else
#define WEFT_VECTOR_FLOATS
#endif

#include <algorithm>

#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/host_rounding.h"
#include "sim/isa/semantics/vector_slice.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

constexpr hn::Repartition<float, WordTag> kSingles;
constexpr hn::Repartition<double, WordTag> kDoubles;
constexpr std::uint32_t kSignBit = 0x8000'0000;
constexpr std::uint32_t kSingleNan = 0x7fff'ffff;

template <class Numbers>
HWY_INLINE Words bits_of(Numbers numbers) {
  return hn::BitCast(kWords, numbers);
}

HWY_INLINE auto singles_from(Words signed_integers) {
  return hn::ConvertTo(kSingles, hn::BitCast(kSignedWords, signed_integers));
}

HWY_INLINE Flags is_nan(Words singles) { return all(0x7f80'0000) < (singles & all(~kSignBit)); }

HWY_INLINE Words with_sign(Words word, Operand::Sign sign) {
  return (word & all((sign & Operand::kAbsolute) != 0 ? ~kSignBit : ~0U)) ^
         all((sign & Operand::kNegated) != 0 ? kSignBit : 0);
}

/// The word of a float that holds its sign, with the source's own sign applied.
HWY_INLINE Words signed_word(const Slice& in, unsigned source, unsigned word) {
  return with_sign(in.word(word), in.instruction.sources[source].sign);
}

template <bool Flushes>
HWY_INLINE auto single_in(const Slice& in, unsigned source) {
  Words bits = signed_word(in, source, source);
  if constexpr (Flushes) {
    bits = hn::IfThenElse((bits & all(0x7f80'0000)) == all(0), bits & all(kSignBit), bits);
  }
  return hn::BitCast(kSingles, bits);
}

template <Operation What, class Source>
HWY_INLINE auto calculate(const Source& source) {
  if constexpr (What == Operation::FloatAdd) {
    return source[0] + source[1];
  } else if constexpr (What == Operation::FloatMultiply) {
    return source[0] * source[1];
  } else {
    return hn::MulAdd(source[0], source[1], source[2]);
  }
}

/// Leaves a slice to the definition, for results on which host and GPU may differ.
HWY_INLINE PredicateBits by_definition(const Slice& in) {
  scalar_form(in.instruction.operation)(in.located.registers, in.located.instruction,
                                        in.lanes & in.own());
  return {};
}

HWY_INLINE Words saturated(Words singles) {
  // As unsigned numbers, NaNs and all that is negative lie above infinity.
  return hn::IfThenZeroElse(all(0x7f80'0000) < singles, hn::Min(singles, all(0x3f80'0000)));
}

template <Operation What, bool Flushes, bool Saturates = false>
HWY_INLINE PredicateBits single_arithmetic(const Slice& in) {
  const std::array sources{single_in<Flushes>(in, 0), single_in<Flushes>(in, 1),
                           single_in<Flushes>(in, 2)};
  const Words result = hn::BitCast(kWords, calculate<What>(sources));
  const Words magnitude = result & all(~kSignBit);
  if (Flushes && !hn::AllFalse(kWords, magnitude - all(1) < all(0x0080'0000))) {
    return by_definition(in);
  }
  if constexpr (Saturates) {
    in.write(saturated(result));
  } else {
    in.write(hn::IfThenElse(is_nan(result), all(kSingleNan), result));
  }
  return {};
}

/// The same without signs, flushing or saturation.
template <Operation What>
HWY_INLINE PredicateBits plain_single_arithmetic(const Slice& in) {
  const auto source = [&](unsigned index)
                          HWY_ATTR { return hn::BitCast(kSingles, in.word(index)); };
  const auto result = calculate<What>(std::array{source(0), source(1), source(2)});
  in.write(
      hn::IfThenElse(hn::RebindMask(kWords, hn::IsNaN(result)), all(kSingleNan), bits_of(result)));
  return {};
}

/// The lesser or the greater of two singles, as the first predicate says.
HWY_INLINE Words extreme_of(const Slice& in, Words a, Words b) {
  const auto rank = [](Words bits) HWY_ATTR { return bits ^ (sign_of(bits) | all(kSignBit)); };
  const Words ordered = hn::IfThenElse(hn::Xor(rank(a) < rank(b), in.predicate(0)), b, a);
  const Flags invalid = in.instruction.modifiers.keeps_nan ? hn::Or(is_nan(a), is_nan(b))
                                                           : hn::And(is_nan(a), is_nan(b));
  return hn::IfThenElse(invalid, all(kSingleNan),
                        hn::IfThenElse(is_nan(a), b, hn::IfThenElse(is_nan(b), a, ordered)));
}

template <bool Flushes>
HWY_INLINE PredicateBits single_extreme(const Slice& in) {
  in.write(extreme_of(in, bits_of(single_in<Flushes>(in, 0)), bits_of(single_in<Flushes>(in, 1))));
  return {};
}

/// The doubles of the even lanes, or of the odd ones.
template <bool Odd>
HWY_INLINE auto double_in(const Slice& in, unsigned source) {
  const Words low = in.word(source);
  const Words high = signed_word(in, source, source + kUpperWords);
  return hn::BitCast(kDoubles, Odd ? hn::OddEven(high, upper_to_lower(low))
                                   : hn::OddEven(lower_to_upper(high), low));
}

template <Operation What, bool Odd>
HWY_INLINE Words double_results(const Slice& in) {
  const std::array sources{double_in<Odd>(in, 0), double_in<Odd>(in, 1), double_in<Odd>(in, 2)};
  return hn::BitCast(kWords, calculate<What>(sources));
}

template <Operation What>
HWY_INLINE PredicateBits double_arithmetic(const Slice& in) {
  const Words even = double_results<What, false>(in);
  const Words odd = double_results<What, true>(in);
  const Words high = hn::OddEven(odd, upper_to_lower(even));
  // The host's NaNs are quiet, so their upper word tells them from an infinity.
  if ((in.above(high & all(~kSignBit), 0x7ff0'0000) & in.lanes) != 0) {
    return by_definition(in);
  }
  in.write(hn::OddEven(lower_to_upper(odd), even));
  in.write_high(high);
  return {};
}

HWY_INLINE PredicateBits single_select(const Slice& in) {
  in.write(hn::IfThenElse(in.predicate(0), signed_word(in, 0, 0), signed_word(in, 1, 1)));
  return {};
}

HWY_INLINE PredicateBits compared(const Slice& in, LaneMask less, LaneMask equal,
                                  LaneMask greater) {
  const LaneMask own = in.mask_of(hn::FirstN(kWords, kWarpSize));
  const auto if_wanted = [wanted = in.instruction.orderings](Ordering ordering, LaneMask lanes) {
    return (wanted & ordering) != 0 ? lanes : 0;
  };
  return combined(in,
                  if_wanted(kLess, less) | if_wanted(kEqual, equal) | if_wanted(kGreater, greater) |
                      if_wanted(kUnordered, own & ~(less | equal | greater)),
                  own);
}

template <bool Flushes>
HWY_INLINE PredicateBits single_compare(const Slice& in) {
  const auto a = single_in<Flushes>(in, 0);
  const auto b = single_in<Flushes>(in, 1);
  return compared(in, in.mask_of(hn::RebindMask(kWords, a < b)),
                  in.mask_of(hn::RebindMask(kWords, a == b)),
                  in.mask_of(hn::RebindMask(kWords, b < a)));
}

HWY_INLINE PredicateBits double_compare(const Slice& in) {
  const auto lanes_of = [&](auto even, auto odd) HWY_ATTR {
    return in.above(hn::OddEven(bits_of(hn::VecFromMask(kDoubles, odd)),
                                bits_of(hn::VecFromMask(kDoubles, even))),
                    0);
  };
  const auto even_a = double_in<false>(in, 0);
  const auto even_b = double_in<false>(in, 1);
  const auto odd_a = double_in<true>(in, 0);
  const auto odd_b = double_in<true>(in, 1);
  return compared(in, lanes_of(even_a < even_b, odd_a < odd_b),
                  lanes_of(even_a == even_b, odd_a == odd_b),
                  lanes_of(even_b < even_a, odd_b < odd_a));
}

template <Operation What>
Compute arithmetic_for(const Instruction& instruction) {
  const Modifiers modifiers = instruction.modifiers;
  if (instruction.scale != 0 || (modifiers.saturates && modifiers.flushes)) {
    return nullptr;
  }
  if (instruction.format == Format::F64) {
    return rounding_as<each_slice<double_arithmetic<What>>>(instruction);
  }
  if (modifiers.saturates) {
    return rounding_as<each_slice<single_arithmetic<What, false, true>>>(instruction);
  }
  const auto is_plain = [](Operand source) { return source.sign == Operand::kPlain; };
  if (!modifiers.flushes && instruction.rounding == Rounding::NearestEven &&
      std::ranges::all_of(instruction.sources, is_plain)) {
    return each_slice<plain_single_arithmetic<What>>;
  }
  return modifiers.flushes ? rounding_as<each_slice<single_arithmetic<What, true>>>(instruction)
                           : rounding_as<each_slice<single_arithmetic<What, false>>>(instruction);
}

inline Compute float_form_for_target(const Instruction& instruction) {
  using enum Operation;
  const bool flushes = instruction.modifiers.flushes;
  switch (instruction.operation) {
    case FloatAdd: return arithmetic_for<FloatAdd>(instruction);
    case FloatMultiply: return arithmetic_for<FloatMultiply>(instruction);
#if HWY_TARGET <= HWY_AVX2 || HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128
    // Elsewhere Highway rounds the product.
    case FloatMultiplyAdd: return arithmetic_for<FloatMultiplyAdd>(instruction);
#endif
    case FloatSelect: return flushes ? nullptr : each_slice<single_select>;
    case FloatExtreme:
      if (instruction.combine == Combine::Xor) {
        return nullptr;
      }
      return flushes ? each_slice<single_extreme<true>> : each_slice<single_extreme<false>>;
    case FloatCompare:
      if (instruction.format == Format::F64) {
        return each_slice<double_compare, 2>;
      }
      return flushes ? each_slice<single_compare<true>, 2> : each_slice<single_compare<false>, 2>;
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
