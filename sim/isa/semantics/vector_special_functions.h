// The special-function unit, as special_functions.cpp defines it.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_SPECIAL_FUNCTIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_SPECIAL_FUNCTIONS
#undef WEFT_VECTOR_SPECIAL_FUNCTIONS
#else
#define WEFT_VECTOR_SPECIAL_FUNCTIONS
#endif

#include <algorithm>
#include <functional>

#include "sim/isa/semantics/interpolation.h"
#include "sim/isa/semantics/special_functions.h"
#include "sim/isa/semantics/vector_reals.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

template <std::size_t Size>
HWY_INLINE Words entries_of(const std::array<std::int32_t, Size>& table, Words index) {
  constexpr std::size_t kLanes = hn::MaxLanes(kWords);
  if constexpr (kLanes < 16) {
    return bits_of(hn::GatherIndex(kSignedWords, table.data(), as_signed(index)));
  } else {
    // Some processors gather far more slowly than they permute.
    const auto within = hn::IndicesFromVec(kSignedWords, index & all(kLanes - 1));
    Words entries = hn::Zero(kWords);
    for (unsigned first = 0; first < Size; first += kLanes) {
      entries = hn::IfThenElse(
          index < all(first), entries,
          bits_of(hn::TableLookupLanes(hn::LoadU(kSignedWords, &table[first]), within)));
    }
    return entries;
  }
}

/// One field of all entries, in whole vectors.
template <const auto& Table, auto Field>
constexpr auto kColumn = [] {
  std::array<std::int32_t, (Table.size() + 15) / 16 * 16> column{};
  std::ranges::transform(Table, column.begin(), Field);
  return column;
}();

HWY_INLINE Words rough_squares(Words offset) {
  Words total = hn::Zero(kWords);
  HWY_UNROLL(16)
  for (int bit = 2; bit < static_cast<int>(kOffsetBits); ++bit) {
    total = hn::IfThenElse(
        hn::TestBit(offset, all(1U << bit)),
        total + hn::ShiftRightSame(offset, static_cast<int>(kOffsetBits) + 1 - bit), total);
  }
  return hn::ShiftRight<1>(total);
}

/// As `Interpolation::at`, in doubles, which hold its sums exactly. `finish` gets each half of
/// them.
template <const auto& Table, class Finish>
HWY_INLINE WordPairs interpolated(const Interpolation& terms, Words position, Finish finish) {
  const auto bits = static_cast<int>(terms.offset_bits);
  const Words index = hn::ShiftRightSame(position, bits);
  const Words offset = position & all((1U << bits) - 1);
  const Words square =
      rough_squares(hn::ShiftLeftSame(offset, static_cast<int>(kOffsetBits) - bits));
  const Words constant = entries_of(kColumn<Table, &Parabola::constant>, index);
  const Words linear = entries_of(kColumn<Table, &Parabola::linear>, index);
  const Words quadratic = entries_of(kColumn<Table, &Parabola::quadratic>, index);
  return of_both_halves([&](auto upper) HWY_ATTR {
    Doubles total =
        hn::MulAdd(doubles_from<upper>(constant), hn::Set(kDoubles, 1U << terms.constant_shift),
                   hn::Set(kDoubles, static_cast<double>(terms.bias)));
    total = hn::MulAdd(doubles_from<upper>(linear), doubles_from<upper>(offset), total);
    return finish(upper,
                  hn::MulAdd(doubles_from<upper>(quadratic), doubles_from<upper>(square), total));
  });
}

/// A slice of singles, or of the upper words of doubles, and the functions of them. A NaN's is left
/// to the caller.
template <unsigned Fraction, int Bias>
class FunctionInputs {
 public:
  HWY_INLINE explicit FunctionInputs(Words bits)
      : bits_(bits),
        sign_(bits & all(kSignBit)),
        exponent_(hn::ShiftRight<Fraction>(bits ^ sign_) - all_signed(Bias)),
        fraction_(hn::ShiftLeft<kFractionBits - Fraction>(bits) & all(kFractionMask)) {}

  template <SpecialFunction Function>
  [[nodiscard]] HWY_INLINE Words approximated() const {
    return hn::IfThenElse(all(kInfinity) < (bits_ ^ sign_), all(kSingleNan),
                          of_numbers<Function>());
  }

 private:
  static constexpr std::uint32_t kInfinity = kSignBit - (1U << Fraction);

  template <SpecialFunction Function>
  [[nodiscard]] HWY_INLINE Words of_numbers() const {
    using enum SpecialFunction;
    if constexpr (Function == Sine || Function == Cosine) {
      return sine(Function == Cosine);
    } else if constexpr (Function == Root || Function == InverseRoot) {
      return square_root<Function == InverseRoot>();
    } else if constexpr (Function == PowerOfTwo) {
      return power_of_two();
    } else if constexpr (Function == Logarithm) {
      return logarithm();
    } else if constexpr (Function == Tanh) {
      return hyperbolic_tangent();
    } else {
      return reciprocal();
    }
  }

  [[nodiscard]] HWY_INLINE Flags is_tiny() const { return exponent_ == all_signed(-Bias); }
  [[nodiscard]] HWY_INLINE Flags is_infinite() const { return exponent_ == all_signed(Bias + 1); }

  /// `total` times two to the `scale`.
  HWY_INLINE static Words truncated(const WordPairs& total, Words scale) {
    const Words magnitude = total.high & all(~kSignBit);
    const Words field = hn::ShiftRight<20>(magnitude) + scale + all_signed(Bias - 1023);
    const Words fraction =
        hn::ShiftRight<32 - Fraction>(hn::ShiftLeft<12>(magnitude) | hn::ShiftRight<20>(total.low));
    const Words bits = hn::IfThenElse(signed_less(all_signed(2 * Bias), field), all(kInfinity - 1),
                                      hn::ShiftLeft<Fraction>(field) | fraction);
    return hn::IfThenZeroElse(hn::Or(signed_less(field, all(1)), is_zero(magnitude)), bits);
  }

  template <const auto& Table>
  HWY_INLINE static Words scaled(const Interpolation& terms, Words position, Words scale) {
    return truncated(
        interpolated<Table>(terms, position, [](auto, Doubles total) HWY_ATTR { return total; }),
        scale + all_signed(terms.exponent));
  }

  [[nodiscard]] HWY_INLINE Words fixed_point(int bits) const {
    const Words left = exponent_ + all_signed(bits - static_cast<int>(kFractionBits));
    const Words distance = bits_of(hn::Abs(as_signed(left)));
    const Words significand =
        hn::IfThenElseZero(distance < all(32), fraction_ | all(1U << kFractionBits));
    return hn::IfThenElse(is_negative(left), significand >> (distance & all(31)),
                          significand << (distance & all(31)));
  }

  [[nodiscard]] HWY_INLINE Words reciprocal() const {
    const Words result = scaled<kReciprocals>(kReciprocal, fraction_, hn::Zero(kWords) - exponent_);
    return sign_ |
           hn::IfThenElse(is_tiny(), all(kInfinity), hn::IfThenZeroElse(is_infinite(), result));
  }

  template <bool Inverse>
  [[nodiscard]] HWY_INLINE Words square_root() const {
    const Words position = hn::ShiftLeft<kFractionBits>(exponent_ & all(1)) | fraction_;
    const Words half = bits_of(hn::ShiftRight<1>(as_signed(exponent_)));
    const Words scale = Inverse ? hn::Zero(kWords) - half : half;
    Words result = Inverse ? scaled<kInverseRoots>(kInverseRoot, position, scale)
                           : scaled<kRoots>(kRoot, position, scale);
    result = hn::IfThenElse(is_zero(position), hn::ShiftLeft<Fraction>(scale + all_signed(Bias)),
                            result);
    result = hn::IfThenElse(is_infinite(), all(Inverse ? 0 : kInfinity), result);
    return hn::IfThenElse(is_tiny(), sign_ | all(Inverse ? kInfinity : 0),
                          hn::IfThenElse(is_negative(sign_), all(kSingleNan), result));
  }

  [[nodiscard]] HWY_INLINE Words power_of_two() const {
    const Words magnitude = fixed_point(kFractionBits);
    const Words fixed = hn::IfThenElse(
        is_negative(sign_),
        hn::Not(magnitude) - hn::VecFromMask(kWords, is_zero(magnitude & all(kFractionMask))),
        magnitude);
    const Words result =
        scaled<kPowersOfTwo>(kPowerOfTwo, fixed & all(kFractionMask),
                             bits_of(hn::ShiftRight<kFractionBits>(as_signed(fixed))));
    return hn::IfThenElse(signed_less(exponent_, all(7)), result,
                          hn::IfThenZeroElse(is_negative(sign_), all(kInfinity)));
  }

  [[nodiscard]] HWY_INLINE Words logarithm() const {
    const Words exponent = exponent_;
    const WordPairs total =
        interpolated<kLogarithms>(kLogarithm, fraction_, [&](auto upper, Doubles at) HWY_ATTR {
          const Doubles sum = hn::MulAdd(doubles_from<upper>(exponent), hn::Set(kDoubles, 0x1p36),
                                         hn::Floor(at * hn::Set(kDoubles, 0.25)));
          // The unit negates by inverting.
          return hn::IfThenElse(sum < hn::Zero(kDoubles),
                                hn::Neg(hn::Abs(sum + hn::Set(kDoubles, 1))), sum);
        });
    Words result = truncated(total, all_signed(-36)) | (total.high & all(kSignBit));
    result = hn::IfThenElse(is_infinite(), all(kInfinity),
                            hn::IfThenZeroElse(is_zero(exponent_ | fraction_), result));
    return hn::IfThenElse(is_tiny(), all(kSignBit | kInfinity),
                          hn::IfThenElse(is_negative(sign_), all(kSingleNan), result));
  }

  [[nodiscard]] HWY_INLINE Words sine(bool is_cosine) const {
    const Words fixed = fixed_point(kFractionBits + 2);
    const Words quarter = hn::ShiftRight<kFractionBits>(fixed) + all(is_cosine ? 1 : 0);
    const Words position = (fixed ^ sign_of(hn::ShiftLeft<31>(quarter))) & all(kFractionMask);
    const Words sign =
        (hn::ShiftLeft<30>(quarter) ^ (is_cosine ? hn::Zero(kWords) : sign_)) & all(kSignBit);
    return hn::IfThenElse(is_infinite(), all(kSingleNan),
                          sign | scaled<kSines>(kSine, position, hn::Zero(kWords)));
  }

  [[nodiscard]] HWY_INLINE Words hyperbolic_tangent() const {
    constexpr std::uint32_t kBinades = kTanhStarts.size() - 1;
    constexpr const auto& kStarts = kColumn<kTanhStarts, std::identity{}>;
    const Words any = exponent_ - all_signed(kLeastTanhExponent);
    const Words binade = hn::Min(any, all(kBinades - 1));
    const Words start = entries_of(kStarts, binade);
    const Words within = hn::ShiftRight<kFractionBits - kOffsetBits>(
        fraction_ * (entries_of(kStarts, binade + all(1)) - start));
    const Words result =
        scaled<kTanhs>(kTanh, hn::ShiftLeft<kOffsetBits>(start) + within, hn::Zero(kWords));
    return hn::IfThenElse(is_negative(any), bits_,
                          sign_ | hn::IfThenElse(any == binade, result, all(0x3f80'0000)));
  }

  Words bits_;
  Words sign_;
  Words exponent_;
  Words fraction_;
};

template <SpecialFunction Function, unsigned Fraction = 23, int Bias = 127>
HWY_INLINE PredicateBits special_function(const Slice& in) {
  in.write(FunctionInputs<Fraction, Bias>(single_of(in, 0)).template approximated<Function>());
  return {};
}

template <SpecialFunction Function>
HWY_INLINE PredicateBits special_function_of_half(const Slice& in) {
  const Format format = in.instruction.source_format;
  const Words single = single_of(in, 0);
  Reals result = unpacked_singles(FunctionInputs<23, 127>(single).approximated<Function>());
  if (Function == SpecialFunction::PowerOfTwo && format == Format::F16) {
    result.is_infinite = hn::RebindMask(
        kWords, hn::BitCast(kSingles, single) >= hn::Set(kSingles, kExponentBeyondHalves));
  }
  in.write(packed(layout_of(format), result, Rounding::TowardZero, false));
  return {};
}

inline Compute special_function_for(const Instruction& instruction) {
  using enum SpecialFunction;
  if (instruction.source_format != Format::F32) {
    return instruction.special_function == Tanh ? each_slice<special_function_of_half<Tanh>>
                                                : each_slice<special_function_of_half<PowerOfTwo>>;
  }
  switch (instruction.special_function) {
    case Cosine: return each_slice<special_function<Cosine>>;
    case Sine: return each_slice<special_function<Sine>>;
    case PowerOfTwo: return each_slice<special_function<PowerOfTwo>>;
    case Logarithm: return each_slice<special_function<Logarithm>>;
    case Reciprocal: return each_slice<special_function<Reciprocal>>;
    case InverseRoot: return each_slice<special_function<InverseRoot>>;
    case ReciprocalOfDouble: return each_slice<special_function<Reciprocal, 20, 1023>>;
    case InverseRootOfDouble: return each_slice<special_function<InverseRoot, 20, 1023>>;
    case Root: return each_slice<special_function<Root>>;
    default: return each_slice<special_function<Tanh>>;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
