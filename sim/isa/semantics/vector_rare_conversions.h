// Conversions between any formats, with any rounding.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_RARE_CONVERSIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_RARE_CONVERSIONS
#undef WEFT_VECTOR_RARE_CONVERSIONS
#else
#define WEFT_VECTOR_RARE_CONVERSIONS
#endif

#include "sim/isa/semantics/narrow_floats.h"
#include "sim/isa/semantics/vector_conversions.h"
#include "sim/isa/semantics/vector_reals.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

HWY_INLINE WordPairs integers_in(const Slice& in) {
  const Layout& from = layout_of(in.instruction.source_format);
  if (from.bits == 64) {
    return {in.word(0), in.word(kUpperWords)};
  }
  const Words low = integer_in(in.word(0), in.instruction.parts[0][0], from);
  return {low, from.is_signed ? sign_of(low) : hn::Zero(kWords)};
}

HWY_INLINE WordPairs double_words_in(const Slice& in) {
  const Words high = signed_word(in, 0, kUpperWords);
  const Flags is_flushed =
      in.instruction.modifiers.flushes ? is_zero(high & all(0x7ff0'0000)) : hn::FirstN(kWords, 0);
  return {hn::IfThenZeroElse(is_flushed, in.word(0)),
          hn::IfThenElse(is_flushed, high & all(kSignBit), high)};
}

/// The units for 64 bits have rules of their own for NaNs, which are left to the definition.
HWY_INLINE bool has_nan(const Slice& in) {
  const Flags nans =
      in.instruction.source_format == Format::F64
          ? AtTop(layout_of(Format::F64)).is_nan(in.word(kUpperWords) | one_if_any(in.word(0)))
          : is_nan(single_of(in, 0));
  return (in.mask_of(nans) & in.lanes) != 0;
}

/// Writes the 64 bits that `convert` makes of each float.
template <class Convert>
HWY_INLINE PredicateBits through_doubles(const Slice& in, Convert convert) {
  if (has_nan(in)) {
    return by_definition(in);
  }
  const bool is_double = in.instruction.source_format == Format::F64;
  const WordPairs source =
      is_double ? double_words_in(in) : WordPairs{single_of(in, 0), hn::Zero(kWords)};
  const WordPairs result = of_both_halves([&](auto upper) HWY_ATTR {
    return convert(is_double ? hn::BitCast(kDoubles, promoted<upper>(kPairs, source.low) |
                                                         hn::ShiftLeft<32>(
                                                             promoted<upper>(kPairs, source.high)))
                             : promoted<upper>(kDoubles, hn::BitCast(kSingles, source.low)));
  });
  in.write(result.low);
  in.write_high(result.high);
  return {};
}

HWY_INLINE PredicateBits float_to_double(const Slice& in) {
  return through_doubles(in, [](Doubles value) HWY_ATTR { return value; });
}

HWY_INLINE PredicateBits double_to_whole(const Slice& in) {
  return through_doubles(
      in, [&](Doubles value) HWY_ATTR { return whole_of(value, in.instruction.rounding); });
}

HWY_INLINE PredicateBits float_to_integer(const Slice& in) {
  const Layout& to = layout_of(in.instruction.format);
  const auto top_bit = static_cast<double>(to.sign());
  return through_doubles(in, [&](Doubles value) HWY_ATTR {
    // Adding this leaves a small integer in a double's lowest bits.
    const Doubles shifter = hn::Set(kDoubles, 0x1.8p52);
    const Doubles whole = hn::Max(whole_of(value, in.instruction.rounding),
                                  hn::Set(kDoubles, to.is_signed ? -top_bit : 0));
    const Doubles high = hn::Floor(whole * hn::Set(kDoubles, 0x1p-32));
    const Doubles low = whole - high * hn::Set(kDoubles, 0x1p32);
    const auto bits = hn::BitCast(
        kPairs, hn::OddEven(lower_to_upper(bits_of(high + shifter)), bits_of(low + shifter)));
    return hn::IfThenElse(
        hn::RebindMask(kPairs, whole < hn::Set(kDoubles, to.is_signed ? top_bit : 2 * top_bit)),
        bits, hn::Set(kPairs, to.is_signed ? to.sign() - 1 : to.mask()));
  });
}

/// Both words convert exactly, so only their sum rounds.
HWY_INLINE PredicateBits integer_to_double(const Slice& in) {
  const WordPairs integer = integers_in(in);
  const bool is_signed = layout_of(in.instruction.source_format).is_signed;
  const WordPairs result = of_both_halves([&](auto upper) HWY_ATTR {
    const auto of_unsigned = [&](Words word) HWY_ATTR {
      const Doubles value = doubles_from<upper>(word);
      return hn::IfThenElse(value < hn::Zero(kDoubles), value + hn::Set(kDoubles, 0x1p32), value);
    };
    return (is_signed ? doubles_from<upper>(integer.high) : of_unsigned(integer.high)) *
               hn::Set(kDoubles, 0x1p32) +
           of_unsigned(integer.low);
  });
  in.write(result.low);
  in.write_high(result.high);
  return {};
}

HWY_INLINE PredicateBits integer_to_narrow(const Slice& in) {
  const auto [low, high] = integers_in(in);
  in.write(float_result_of(
      in.instruction,
      unpacked_integers(low, high, layout_of(in.instruction.source_format).is_signed)));
  return {};
}

HWY_INLINE PredicateBits double_to_narrow(const Slice& in) {
  if (has_nan(in)) {
    return by_definition(in);
  }
  const auto [low, high] = double_words_in(in);
  in.write(float_result_of(in.instruction, unpacked<20, 1023>(high, low)));
  return {};
}

template <bool MakesWhole>
HWY_INLINE PredicateBits narrow_to_narrow(const Slice& in) {
  const Words single = single_of(in, 0);
  const Reals value = unpacked_singles(
      MakesWhole ? bits_of(whole_of(hn::BitCast(kSingles, single), in.instruction.rounding))
                 : single);
  in.write(hn::IfThenElse(
      value.is_nan, all(static_cast<std::uint32_t>(layout_of(in.instruction.format).default_nan())),
      float_result_of(in.instruction, value)));
  return {};
}

HWY_INLINE PredicateBits pack_floats(const Slice& in) {
  const Layout& to = layout_of(in.instruction.format);
  const auto half_from = [&](unsigned source) HWY_ATTR {
    const Words bits = float_result_of(in.instruction, unpacked_singles(single_of(in, source)));
    const Flags is_infinite =
        (bits & all(0x7fff)) == all(static_cast<std::uint32_t>(to.infinity()));
    return in.instruction.operation == Operation::PackFiniteFloats
               ? bits + hn::VecFromMask(kWords, is_infinite)
               : bits;
  };
  in.write(hn::ShiftLeft<16>(half_from(0)) | half_from(1));
  return {};
}

HWY_INLINE PredicateBits pack_bytes(const Slice& in) {
  const Instruction& instruction = in.instruction;
  const float least = layout_of(instruction.format).is_signed ? -128 : 0;
  const auto byte_from = [&](unsigned source) HWY_ATTR {
    const Words single = single_of(in, source);
    const auto whole = whole_of(hn::BitCast(kSingles, single), instruction.rounding);
    const auto clamped = hn::Clamp(whole, hn::Set(kSingles, least), hn::Set(kSingles, least + 255));
    return hn::IfThenElse(is_nan(single), all(instruction.modifiers.nan_sets_top_bit ? 0x80 : 0),
                          bits_of(hn::ConvertTo(kSignedWords, clamped)) & all(0xff));
  };
  in.write(hn::ShiftLeft<16>(in.word(2)) | hn::ShiftLeft<8>(byte_from(0)) | byte_from(1));
  return {};
}

HWY_INLINE PredicateBits pack_narrow_floats(const Slice& in) {
  const ElementTraits& type = traits_of(in.instruction.matrix.a);
  const auto byte_from = [&](Words single) HWY_ATTR {
    Reals value = unpacked_singles(single & all(~kSignBit));
    value.exponent = value.exponent - all_signed(type.has_infinity() ? 0 : kExtraBiasOfWiderE4m3);
    const Layout layout = type.has_infinity() ? Layout{8, true, type.fraction_bits} : kWiderE4m3;
    const Words magnitude = hn::Min(packed(layout, value, Rounding::NearestEven, false),
                                    all(static_cast<std::uint32_t>(type.not_finite() - 1)));
    const Words negative =
        in.instruction.modifiers.rectifies ? hn::Zero(kWords) : magnitude | all(0x80);
    return hn::IfThenElse(value.is_nan, all(0x7f),
                          hn::IfThenElse(is_negative(single), negative, magnitude));
  };
  const unsigned of_halves = in.instruction.modifiers.halves ? 1 : 0;
  in.write(hn::ShiftLeft<16>(in.word(2)) |
           hn::ShiftLeft<8>(byte_from(single_of(in, 0, of_halves))) |
           byte_from(single_of(in, 1 - of_halves)));
  return {};
}

inline Compute general_conversion_for(const Instruction& instruction) {
  const Layout& from = layout_of(instruction.source_format);
  const Layout& to = layout_of(instruction.format);
  if (!from.is_float()) {
    if (!to.is_float() || instruction.sources[0].sign != Operand::kPlain) {
      return nullptr;
    }
    return to.bits == 64 ? rounding_as<each_slice<integer_to_double>>(instruction)
                         : each_slice<integer_to_narrow>;
  }
  if (!to.is_float()) {
    return each_slice<float_to_integer>;
  }
  if (to.bits == 64) {
    return each_slice<float_to_double>;
  }
  return from.bits == 64 ? each_slice<double_to_narrow> : each_slice<narrow_to_narrow<false>>;
}

inline Compute rare_conversion_for(const Instruction& instruction) {
  using enum Operation;
  if (instruction.operation != Convert && !layout_of(instruction.source_format).is_float()) {
    return nullptr;
  }
  switch (instruction.operation) {
    case Convert: return general_conversion_for(instruction);
    case RoundToInteger:
      return instruction.format == Format::F64 ? each_slice<double_to_whole>
                                               : each_slice<narrow_to_narrow<true>>;
    case PackFloats:
    case PackFiniteFloats: return each_slice<pack_floats>;
    case PackBytes: return each_slice<pack_bytes>;
    case PackNarrowFloats: return each_slice<pack_narrow_floats>;
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
