// Comparing and choosing floats of any format, and the rarer forms of their arithmetic.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_COMPARISONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_COMPARISONS
#undef WEFT_VECTOR_COMPARISONS
#else
#define WEFT_VECTOR_COMPARISONS
#endif

#include "sim/isa/semantics/vector_reals.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

/// Signed integers in the floats' order. With `zeros_differ`, a negative zero comes first.
HWY_INLINE Words rank_of(Words bits, bool zeros_differ) {
  const Words sign = sign_of(bits);
  return ((bits & all(~kSignBit)) ^ sign) - (zeros_differ ? hn::Zero(kWords) : sign);
}

HWY_INLINE LaneMask holds_for(const Slice& in, unsigned half) {
  const AtTop format(layout_of(in.instruction.source_format));
  const Words a = number_at_top(in, format, 0, half);
  const Words b = number_at_top(in, format, 1, half);
  const LaneMask unordered = in.mask_of(hn::Or(format.is_nan(a), format.is_nan(b)));
  const LaneMask less = in.mask_of(signed_less(rank_of(a, false), rank_of(b, false)));
  const LaneMask equal = in.mask_of(rank_of(a, false) == rank_of(b, false));
  const auto counted = [&](Ordering order, LaneMask lanes) {
    return (in.instruction.orderings & order) != 0 ? lanes : 0;
  };
  const LaneMask ordered =
      counted(kLess, less) | counted(kEqual, equal) | counted(kGreater, in.own() & ~(less | equal));
  return (ordered & ~unordered) | counted(kUnordered, unordered);
}

HWY_INLINE PredicateBits compare_floats(const Slice& in) {
  const Modifiers modifiers = in.instruction.modifiers;
  const LaneMask lower = holds_for(in, 0);
  const LaneMask upper = modifiers.halves ? holds_for(in, 1) : lower;
  if (modifiers.halves && !modifiers.needs_both_halves) {
    return {combined(in, lower, in.own()).first, combined(in, upper, in.own()).first};
  }
  return combined(in, lower & upper, in.own());
}

/// Writes the one number of each register, or both halves.
template <Words (*Number)(const Slice&, unsigned half)>
HWY_INLINE PredicateBits write_numbers(const Slice& in) {
  const Words lower = Number(in, 0);
  in.write(in.instruction.modifiers.halves ? lower | hn::ShiftLeft<16>(Number(in, 1)) : lower);
  return {};
}

HWY_INLINE Words truth_of(const Slice& in, unsigned half) {
  const Layout& layout = layout_of(in.instruction.format);
  const auto truth =
      static_cast<std::uint32_t>(in.instruction.modifiers.gives_one ? layout.one() : layout.mask());
  return hn::IfThenElseZero(in.flags_of(combined(in, holds_for(in, half), in.own()).first),
                            all(truth));
}

HWY_INLINE Words extreme_of_floats(const Slice& in, unsigned half) {
  const AtTop format(layout_of(in.instruction.format));
  const Words a = number_at_top(in, format, 0, half);
  const Words b = number_at_top(in, format, 1, half);
  const Flags takes_b = hn::Xor(signed_less(rank_of(a, true), rank_of(b, true)), in.predicate(0));
  Words chosen =
      hn::IfThenElse(hn::Or(format.is_nan(a), hn::AndNot(format.is_nan(b), takes_b)), b, a);
  if (in.instruction.combine == Combine::Xor) {
    chosen = blend_bits(all(kSignBit),
                        unsigned_at_top(in, format, 0, half) ^ unsigned_at_top(in, format, 1, half),
                        chosen);
  }
  const Flags is_invalid = in.instruction.modifiers.keeps_nan
                               ? hn::Or(format.is_nan(a), format.is_nan(b))
                               : format.is_nan(chosen);
  return hn::ShiftRightSame(hn::IfThenElse(is_invalid, all(kSingleNan), chosen), format.unused);
}

HWY_INLINE PredicateBits extreme_of_doubles(const Slice& in) {
  constexpr AtTop kFormat(layout_of(Format::F64));
  const auto is_nan_in = [&](unsigned source) HWY_ATTR {
    return in.mask_of(kFormat.is_nan(in.word(source + kUpperWords) | one_if_any(in.word(source))));
  };
  const Words high_a = signed_word(in, 0, kUpperWords);
  const Words high_b = signed_word(in, 1, 1 + kUpperWords);
  const Words low_a = in.word(0) ^ sign_of(high_a);
  const Words low_b = in.word(1) ^ sign_of(high_b);
  const LaneMask level = in.mask_of(high_a == high_b);
  const LaneMask less = in.mask_of(signed_less(rank_of(high_a, true), rank_of(high_b, true))) |
                        (level & in.mask_of(low_a < low_b));
  const LaneMask equal = level & in.mask_of(low_a == low_b);
  const LaneMask nan_a = is_nan_in(0);
  const LaneMask nan_b = is_nan_in(1);
  const auto counted = [&](Ordering order, LaneMask lanes) {
    return (in.instruction.orderings & order) != 0 ? lanes : 0;
  };
  const LaneMask ordered =
      counted(kLess, less) | counted(kEqual, equal) | counted(kGreater, in.own() & ~(less | equal));
  const LaneMask takes_a =
      (ordered & ~(nan_a | nan_b)) | counted(kUnordered, nan_a | nan_b) | (nan_b & ~nan_a);
  return {combined(in, takes_a, in.own()).first, nan_a & nan_b};
}

HWY_INLINE PredicateBits select_flushed(const Slice& in) {
  in.write(hn::IfThenElse(in.predicate(0), bits_of(single_in<true>(in, 0)),
                          bits_of(single_in<true>(in, 1))));
  return {};
}

HWY_INLINE PredicateBits check_division(const Slice& in) {
  const auto outside = [&](Words value, int least, int most) HWY_ATTR {
    return in.above(value - all_signed(least), static_cast<std::uint32_t>(most - least));
  };
  const Words a = hn::ShiftRight<23>(in.word(0)) & all(0xff);
  const Words b = hn::ShiftRight<23>(in.word(1)) & all(0xff);
  return {outside(a, 25, 254) | outside(b, 2, 251) | outside(a - b, -124, 126)};
}

/// Scaling the rounded product is exact, as long as both are far from the ends of the range.
HWY_INLINE PredicateBits scaled_product(const Slice& in) {
  const Words a = single_of(in, 0);
  const Words b = single_of(in, 1);
  if (((immoderate_lanes(in, a) | immoderate_lanes(in, b)) & in.lanes) != 0) {
    return by_definition(in);
  }
  const Words factor = all_signed((127 + in.instruction.scale) << 23);
  const Words result =
      bits_of(hn::BitCast(kSingles, a) * hn::BitCast(kSingles, b) * hn::BitCast(kSingles, factor));
  in.write(in.instruction.modifiers.saturates ? saturated(result) : result);
  return {};
}

/// As `half_arithmetic`, with any modifiers.
template <Operation What>
HWY_INLINE PredicateBits modified_halves(const Slice& in) {
  LaneMask immoderate = 0;
  const auto result_for = [&](unsigned half) HWY_ATTR {
    const auto source = [&](unsigned index) HWY_ATTR {
      const Words single = single_of(in, index, half);
      immoderate |= in.instruction.format == Format::Bf16 ? immoderate_lanes(in, single) : 0;
      return single;
    };
    const Words a = source(0);
    const Words b = source(1);
    Words result = What == Operation::FloatAdd
                       ? sum_to_odd(a, b)
                       : bits_of(hn::BitCast(kSingles, a) * hn::BitCast(kSingles, b));
    if constexpr (What == Operation::FloatMultiplyAdd) {
      result = sum_to_odd(result, source(2));
    }
    return float_result_of(in.instruction, unpacked_singles(result));
  };
  const Words both = result_for(0) | hn::ShiftLeft<16>(result_for(1));
  if ((immoderate & in.lanes) != 0) {
    return by_definition(in);
  }
  in.write(both);
  return {};
}

template <Operation What>
Compute rare_arithmetic_for(const Instruction& instruction) {
  if (instruction.modifiers.halves) {
    return each_slice<modified_halves<What>>;
  }
  if (instruction.format != Format::F32) {
    return nullptr;
  }
  return rounding_as<each_slice<single_arithmetic<What, true, true>>>(instruction);
}

inline Compute rare_float_form_for(const Instruction& instruction) {
  using enum Operation;
  switch (instruction.operation) {
    case FloatAdd: return rare_arithmetic_for<FloatAdd>(instruction);
    case FloatMultiply:
      return instruction.scale != 0 ? rounding_as<each_slice<scaled_product>>(instruction)
                                    : rare_arithmetic_for<FloatMultiply>(instruction);
    case FloatMultiplyAdd: return rare_arithmetic_for<FloatMultiplyAdd>(instruction);
    case FloatExtreme: return each_slice<write_numbers<extreme_of_floats>>;
    case FloatSelect: return each_slice<select_flushed>;
    case FloatCompare: return each_slice<compare_floats, 2>;
    case FloatSet: return each_slice<write_numbers<truth_of>>;
    case DoubleExtreme: return each_slice<extreme_of_doubles, 2>;
    case CheckDivision: return each_slice<check_division, 1>;
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
