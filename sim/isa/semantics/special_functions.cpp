#include "sim/isa/semantics/special_functions.h"

#include <bit>
#include <cmath>

#include "sim/isa/semantics/soft_float.h"
#include "sim/isa/semantics/special_function_tables.h"

namespace weft::isa {
namespace {

constexpr unsigned kFractionBits = 23;
constexpr std::uint32_t kFractionMask = (1U << kFractionBits) - 1;
constexpr unsigned kOffsetBits = 17;

/// The unit's squarer leaves out the low partial products. They depend on all of the offset's bits.
std::int64_t rough_square(std::uint32_t offset) {
  std::uint32_t total = 0;
  for (unsigned bit = 2; bit < kOffsetBits; ++bit) {
    total += (offset >> bit & 1) * (offset >> (kOffsetBits + 1 - bit));
  }
  return total >> 1;
}

/// A table, and how the unit lines its terms up.
struct Interpolation {
  const Parabola* table;
  unsigned offset_bits;  ///< Of the position; those above them choose the parabola.
  unsigned constant_shift;
  std::int64_t bias;  ///< Offsets the truncation of the result.
  int exponent;       ///< Of the sum's lowest bit.

  [[nodiscard]] std::int64_t at(std::uint32_t position) const {
    const Parabola& parabola = table[position >> offset_bits];
    const std::uint32_t offset = position & ((1U << offset_bits) - 1);
    return (std::int64_t{parabola.constant} << constant_shift) + bias +
           std::int64_t{parabola.linear} * offset +
           parabola.quadratic * rough_square(offset << (kOffsetBits - offset_bits));
  }
  [[nodiscard]] Real scaled(std::uint32_t position, int scale, bool negative = false) const {
    return {static_cast<Significand>(at(position)), exponent + scale, negative};
  }
};

constexpr Interpolation kReciprocal{kReciprocals.data(), 16, 13, 0x7e7, -39};
constexpr Interpolation kInverseRoot{kInverseRoots.data(), 17, 14, 0x3fff, -40};
constexpr Interpolation kRoot{kRoots.data(), 17, 14, 0x3fff, -40};
constexpr Interpolation kPowerOfTwo{kPowersOfTwo.data(), 17, 13, 0x17e2, -38};
constexpr Interpolation kLogarithm{kLogarithms.data(), 17, 12, 0x345, -38};
constexpr Interpolation kSine{kSines.data(), 17, 11, 0, -37};

constexpr Real kNotANumber{.kind = Real::kNan};
constexpr Real zero_of(bool negative) { return {.negative = negative}; }
constexpr Real infinity_of(bool negative) { return {0, 0, negative, Real::kInfinite}; }

/// An input that is not a NaN.
struct FunctionInput {
  bool negative;
  bool is_zero;
  bool is_infinite;
  int exponent;
  std::uint32_t fraction;

  /// The magnitude with `bits` bits after the point, modulo 2^32.
  [[nodiscard]] std::uint32_t fixed_point(int bits) const {
    const int left = exponent + bits - static_cast<int>(kFractionBits);
    const std::uint32_t significand = fraction | 1U << kFractionBits;
    if (is_zero || std::abs(left) >= 32) {
      return 0;
    }
    return left >= 0 ? significand << left : significand >> -left;
  }
  /// For the roots, whose tables span two binades.
  [[nodiscard]] std::uint32_t position_from_one_to_four() const {
    return static_cast<std::uint32_t>(exponent & 1) << kFractionBits | fraction;
  }
};

Real reciprocal(const FunctionInput& x) {
  if (x.is_zero || x.is_infinite) {
    return x.is_zero ? infinity_of(x.negative) : zero_of(x.negative);
  }
  return kReciprocal.scaled(x.fraction, -x.exponent, x.negative);
}

Real square_root(const FunctionInput& x, bool inverse) {
  if (x.negative && !x.is_zero) {
    return kNotANumber;
  }
  if (x.is_zero || x.is_infinite) {
    return x.is_zero == inverse ? infinity_of(x.negative) : zero_of(x.negative);
  }
  const std::uint32_t position = x.position_from_one_to_four();
  const int scale = inverse ? -(x.exponent >> 1) : x.exponent >> 1;
  return position == 0 ? Real{1, scale} : (inverse ? kInverseRoot : kRoot).scaled(position, scale);
}

Real power_of_two(const FunctionInput& x) {
  if (x.exponent >= 7) {
    return x.negative ? zero_of(false) : infinity_of(false);
  }
  std::uint32_t fixed = x.fixed_point(kFractionBits);
  // The unit negates by inverting, unless the number is whole.
  if (x.negative) {
    fixed = ~fixed + ((fixed & kFractionMask) == 0 ? 1 : 0);
  }
  return kPowerOfTwo.scaled(fixed & kFractionMask,
                            static_cast<std::int32_t>(fixed) >> kFractionBits);
}

Real logarithm(const FunctionInput& x) {
  if (x.is_zero || x.negative || x.is_infinite) {
    return x.negative && !x.is_zero ? kNotANumber : infinity_of(x.is_zero);
  }
  if (x.exponent == 0 && x.fraction == 0) {
    return {};
  }
  constexpr int kPoint = 36;
  const std::int64_t total = (std::int64_t{x.exponent} << kPoint) +
                             (kLogarithm.at(x.fraction) >> (-kLogarithm.exponent - kPoint));
  return {static_cast<Significand>(total < 0 ? ~total : total), -kPoint, total < 0};
}

Real sine(const FunctionInput& x, bool is_cosine) {
  if (x.is_infinite) {
    return kNotANumber;
  }
  const std::uint32_t fixed = x.fixed_point(kFractionBits + 2);
  const std::uint32_t quarter = (fixed >> kFractionBits) + (is_cosine ? 1 : 0);
  return kSine.scaled(((quarter & 1) != 0 ? ~fixed : fixed) & kFractionMask, 0,
                      ((quarter & 2) != 0) != (x.negative && !is_cosine));
}

Real evaluate(SpecialFunction function, const FunctionInput& x) {
  using enum SpecialFunction;
  switch (function) {
    case Cosine:
    case Sine: return sine(x, function == Cosine);
    case PowerOfTwo: return power_of_two(x);
    case Logarithm: return logarithm(x);
    case Reciprocal:
    case ReciprocalOfDouble: return reciprocal(x);
    default: return square_root(x, function != Root);
  }
}

}  // namespace

std::uint32_t approximate(SpecialFunction function, std::uint32_t input) {
  const bool of_double = function == SpecialFunction::ReciprocalOfDouble ||
                         function == SpecialFunction::InverseRootOfDouble;
  constexpr Layout kUpperWordOfDouble{32, true, 20};
  const Layout& layout = of_double ? kUpperWordOfDouble : layout_of(Format::F32);
  const std::uint64_t magnitude = layout.magnitude(input);
  if (layout.is_nan(input)) {
    return static_cast<std::uint32_t>(layout.default_nan());
  }
  if (function == SpecialFunction::Tanh) {
    return std::bit_cast<std::uint32_t>(
        static_cast<float>(std::tanh(double{std::bit_cast<float>(input)})));
  }
  const FunctionInput x{magnitude != input, magnitude < layout.least_normal(),
                        magnitude == layout.infinity(),
                        static_cast<int>(magnitude >> layout.fraction_bits) - layout.bias(),
                        input << (kFractionBits - layout.fraction_bits) & kFractionMask};
  return static_cast<std::uint32_t>(
      pack_float(layout, evaluate(function, x), Rounding::TowardZero, true));
}

}  // namespace weft::isa
