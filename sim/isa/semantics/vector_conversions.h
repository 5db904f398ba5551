// Conversions between singles and formats of at most 32 bits.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_CONVERSIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_CONVERSIONS
#undef WEFT_VECTOR_CONVERSIONS
#else
#define WEFT_VECTOR_CONVERSIONS
#endif

#include "sim/isa/semantics/vector_halves.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

/// Both halves of the integer convert exactly, so only their sum rounds.
HWY_INLINE PredicateBits integer_to_single(const Slice& in) {
  const Layout& from = layout_of(in.instruction.source_format);
  const int unused = 32 - static_cast<int>(from.bits);
  const auto shifted_right = [&](Words word, int distance) HWY_ATTR {
    return from.is_signed
               ? hn::BitCast(kWords, hn::ShiftRightSame(hn::BitCast(kSignedWords, word), distance))
               : hn::ShiftRightSame(word, distance);
  };
  const Words integer =
      shifted_right(hn::ShiftLeftSame(in.word(0), unused - in.instruction.parts[0][0]), unused);
  in.write(bits_of(singles_from(shifted_right(integer, 16)) * hn::Set(kSingles, 0x1p16F) +
                   singles_from(integer & all(0xffff))));
  return {};
}

template <class Floats>
HWY_INLINE Floats whole_of(Floats value, Rounding rounding) {
  const Floats sign = hn::And(value, hn::SignBit(hn::DFromV<Floats>{}));
  switch (rounding) {
    case Rounding::NearestEven: return hn::Or(hn::Round(value), sign);
    case Rounding::Down: return hn::Or(hn::Floor(value), sign);
    case Rounding::Up: return hn::Or(hn::Ceil(value), sign);
    default: return hn::Or(hn::Trunc(value), sign);
  }
}

HWY_INLINE Words whole_number_in(const Slice& in) {
  return bits_of(
      whole_of(in.instruction.modifiers.flushes ? single_in<true>(in, 0) : single_in<false>(in, 0),
               in.instruction.rounding));
}

HWY_INLINE PredicateBits single_to_whole(const Slice& in) {
  in.write(hn::IfThenElse(is_nan(in.word(0)), all(kSingleNan), whole_number_in(in)));
  return {};
}

HWY_INLINE PredicateBits single_to_integer(const Slice& in) {
  const Layout& to = layout_of(in.instruction.format);
  const auto top_bit = static_cast<std::uint32_t>(to.sign());
  const std::uint32_t most = to.is_signed ? top_bit - 1 : static_cast<std::uint32_t>(to.mask());
  const auto least = hn::Set(kSingles, to.is_signed ? -static_cast<float>(top_bit) : 0);
  const auto beyond = hn::Set(kSingles, static_cast<float>(std::uint64_t{most} + 1));
  const Flags nans = is_nan(in.word(0));
  const auto whole =
      hn::Max(hn::BitCast(kSingles, hn::IfThenZeroElse(nans, whole_number_in(in))), least);
  // The host converts only to signed integers, whose bits are the same 2^32 lower.
  const auto wrapped =
      hn::IfThenElse(whole < hn::Set(kSingles, 0x1p31F), whole, whole - hn::Set(kSingles, 0x1p32F));
  const Words integer =
      hn::IfThenElse(hn::RebindMask(kWords, whole < beyond),
                     hn::BitCast(kWords, hn::ConvertTo(kSignedWords, wrapped)), all(most));
  in.write(
      hn::IfThenElse(nans, all(in.instruction.modifiers.nan_sets_top_bit ? top_bit : 0), integer));
  return {};
}

HWY_INLINE PredicateBits half_to_single(const Slice& in) {
  const Words single = half_in<Format::F16>(in, 0, 0);
  in.write(hn::IfThenElse(is_nan(single), all(kSingleNan), single));
  return {};
}

/// With `Packs`, the first source gives the upper half, and the second the lower.
template <Format To, bool Packs>
HWY_INLINE PredicateBits single_to_half(const Slice& in) {
  const Words first = narrowed<To>(signed_word(in, 0, 0));
  in.write(Packs ? hn::ShiftLeft<16>(first) | narrowed<To>(signed_word(in, 1, 1)) : first);
  return {};
}

template <bool Packs>
Compute narrowing_for(const Instruction& instruction) {
  if (layout_of(instruction.format).bits != 16 || instruction.rounding != Rounding::NearestEven ||
      instruction.modifiers.flushes || instruction.modifiers.rectifies) {
    return nullptr;
  }
  return instruction.format == Format::F16 ? each_slice<single_to_half<Format::F16, Packs>>
                                           : each_slice<single_to_half<Format::Bf16, Packs>>;
}

inline Compute conversion_for_target(const Instruction& instruction) {
  const Layout& from = layout_of(instruction.source_format);
  const Layout& to = layout_of(instruction.format);
  if (instruction.operation == Operation::PackFloats) {
    return narrowing_for<true>(instruction);
  }
  if (instruction.operation == Operation::RoundToInteger) {
    return instruction.format == Format::F32 ? each_slice<single_to_whole> : nullptr;
  }
  if (from.bits == 64 || to.bits == 64) {
    return nullptr;
  }
  if (instruction.source_format == Format::F32) {
    return to.is_float() ? narrowing_for<false>(instruction) : each_slice<single_to_integer>;
  }
  if (instruction.format != Format::F32) {
    return nullptr;
  }
  if (!from.is_float()) {
    return rounding_as<each_slice<integer_to_single>>(instruction);
  }
  return instruction.source_format == Format::F16 && !instruction.modifiers.flushes
             ? each_slice<half_to_single>
             : nullptr;
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
