// Halves and bfloats, worked on as singles.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_HALVES) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_HALVES
#undef WEFT_VECTOR_HALVES
#else
#define WEFT_VECTOR_HALVES
#endif

#include "sim/isa/semantics/vector_floats.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

constexpr hn::Rebind<hwy::float16_t, WordTag> kHalves;
constexpr hn::Rebind<std::uint16_t, WordTag> kHalfBits;
constexpr std::uint32_t kHalfBiasDifference = (127 - 15) << 23;
constexpr std::uint32_t kHalfInfinity = 0x7c00;
constexpr std::uint32_t kHalfNan = 0x7fff;

/// The single that the lowest 16 bits stand for.
template <Format From>
HWY_INLINE Words widened(Words bits) {
  if constexpr (From == Format::Bf16) {
    return hn::ShiftLeft<16>(bits);
  }
#if HWY_TARGET <= HWY_AVX2
  // Elsewhere Highway's conversions know no infinity.
  return bits_of(hn::PromoteTo(kSingles, hn::BitCast(kHalves, hn::TruncateTo(kHalfBits, bits))));
#else
  const Words magnitude = bits & all(0x7fff);
  const Words normal = hn::ShiftLeft<13>(magnitude) + hn::IfThenElse(magnitude < all(kHalfInfinity),
                                                                     all(kHalfBiasDifference),
                                                                     all(2 * kHalfBiasDifference));
  const Words subnormal = bits_of(singles_from(magnitude) * hn::Set(kSingles, 0x1p-24F));
  return hn::IfThenElse(magnitude < all(0x400), subnormal, normal) |
         (hn::ShiftLeft<16>(bits) & all(kSignBit));
#endif
}

/// Drops so many bits, rounding to nearest even.
template <int Dropped>
HWY_INLINE Words shortened(Words bits) {
  return hn::ShiftRight<Dropped>(bits + all((1U << (Dropped - 1)) - 1) +
                                 (hn::ShiftRight<Dropped>(bits) & all(1)));
}

/// The 16 bits that are nearest to a single.
template <Format To>
HWY_INLINE Words narrowed(Words single) {
#if HWY_TARGET <= HWY_AVX2
  if constexpr (To == Format::F16) {
    const auto halves =
        hn::BitCast(kHalfBits, hn::DemoteTo(kHalves, hn::BitCast(kSingles, single)));
    return hn::IfThenElse(is_nan(single), all(kHalfNan), hn::PromoteTo(kWords, halves));
  }
#endif
  const Words magnitude = single & all(~kSignBit);
  Words bits = shortened<16>(magnitude);
  if constexpr (To == Format::F16) {
    // The last bit of 0.5 is worth as much as that of a subnormal half.
    const auto half = hn::Set(kSingles, 0.5F);
    bits = hn::IfThenElse(
        magnitude < all(kHalfBiasDifference + (1U << 23)),
        bits_of(hn::BitCast(kSingles, magnitude) + half) - bits_of(half),
        hn::Min(shortened<13>(magnitude - all(kHalfBiasDifference)), all(kHalfInfinity)));
  }
  return hn::IfThenElse(is_nan(single), all(kHalfNan),
                        bits | hn::ShiftRight<16>(single & all(kSignBit)));
}

template <Format From>
HWY_INLINE Words half_in(const Slice& in, unsigned source, unsigned half) {
  const Operand::Sign sign = in.instruction.sources[source].sign;
  const Words single =
      widened<From>(hn::ShiftRightSame(in.word(source), in.instruction.parts[source][half]));
  return with_sign(single, sign) ^
         all(half == 0 && (sign & Operand::kLowerHalfNegated) != 0 ? kSignBit : 0);
}

/// An inexact sum is made odd, so that a second rounding, to fewer bits, gives what one would.
HWY_INLINE Words sum_to_odd(Words first, Words second) {
  const auto a = hn::BitCast(kSingles, first);
  const auto b = hn::BitCast(kSingles, second);
  const auto sum = a + b;
  const auto of_b = sum - a;
  const auto error = (a - (sum - of_b)) + (b - of_b);
  const Words truncated = bits_of(sum) + sign_of(bits_of(sum) ^ bits_of(error));
  return hn::IfThenElse(hn::RebindMask(kWords, hn::Zero(kSingles) < hn::Abs(error)),
                        truncated | all(1), bits_of(sum));
}

/// Those whose bfloat could take a product or a sum out of the range of normal singles.
HWY_INLINE LaneMask immoderate_lanes(const Slice& in, Words single) {
  constexpr std::uint32_t kLeast = (127 - 60) << 23;
  constexpr std::uint32_t kMost = (127 + 60) << 23;
  const Words magnitude = single & all(~kSignBit);
  return in.above(magnitude, 0) & in.above(magnitude - all(kLeast), kMost - kLeast);
}

/// Zero, if the single is too small for a normal half even when it is rounded to a half's digits.
HWY_INLINE Words flushed_as_half(Words single) {
  constexpr std::uint32_t kLeastKept = kHalfBiasDifference + (1U << 23) - (1U << 12);
  return hn::IfThenElse((single & all(~kSignBit)) < all(kLeastKept), single & all(kSignBit),
                        single);
}

/// As `float_result`.
template <Format Of>
HWY_INLINE Words clamped_half(Modifiers modifiers, Words bits) {
  constexpr std::uint32_t kOne = Of == Format::F16 ? 0x3c00 : 0x3f80;
  if (modifiers.saturates) {
    return hn::IfThenElseZero(bits < all(kHalfNan), hn::Min(bits, all(kOne)));
  }
  return modifiers.rectifies ? hn::IfThenZeroElse(all(kHalfNan) < bits, bits) : bits;
}

template <Operation What, Format Of, bool IsModified>
HWY_INLINE PredicateBits half_arithmetic(const Slice& in) {
  const Modifiers modifiers = IsModified ? in.instruction.modifiers : Modifiers{};
  // No bfloat that small comes this way.
  const auto flushed = [&](Words single) HWY_ATTR {
    return Of == Format::F16 && modifiers.flushes ? flushed_as_half(single) : single;
  };
  const auto finished = [&](Words single) HWY_ATTR {
    return clamped_half<Of>(modifiers, narrowed<Of>(flushed(single)));
  };
  LaneMask immoderate = 0;
  const auto result_for = [&](unsigned half) HWY_ATTR {
    const Words a = flushed(half_in<Of>(in, 0, half));
    const Words b = flushed(half_in<Of>(in, 1, half));
    const Words c = flushed(half_in<Of>(in, 2, half));
    if constexpr (Of == Format::Bf16) {
      immoderate |= immoderate_lanes(in, a) | immoderate_lanes(in, b) | immoderate_lanes(in, c);
    }
    if constexpr (What == Operation::FloatAdd) {
      return finished(sum_to_odd(a, b));
    }
    const Words exact = bits_of(hn::BitCast(kSingles, a) * hn::BitCast(kSingles, b));
    return finished(What == Operation::FloatMultiply ? exact : sum_to_odd(exact, c));
  };
  const Words both = result_for(0) | hn::ShiftLeft<16>(result_for(1));
  if ((immoderate & in.lanes) != 0) {
    return by_definition(in);
  }
  in.write(both);
  return {};
}

template <Format Of, bool IsModified>
Compute half_form_of(Operation operation) {
  using enum Operation;
  switch (operation) {
    case FloatAdd: return each_slice<half_arithmetic<FloatAdd, Of, IsModified>>;
    case FloatMultiply: return each_slice<half_arithmetic<FloatMultiply, Of, IsModified>>;
    case FloatMultiplyAdd: return each_slice<half_arithmetic<FloatMultiplyAdd, Of, IsModified>>;
    default: return nullptr;
  }
}

template <Format Of>
Compute half_form_of(const Instruction& instruction) {
  const Modifiers modifiers = instruction.modifiers;
  return modifiers.flushes || modifiers.saturates || modifiers.rectifies
             ? half_form_of<Of, true>(instruction.operation)
             : half_form_of<Of, false>(instruction.operation);
}

inline Compute half_form_for_target(const Instruction& instruction) {
  return instruction.format == Format::F16 ? half_form_of<Format::F16>(instruction)
                                           : half_form_of<Format::Bf16>(instruction);
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
