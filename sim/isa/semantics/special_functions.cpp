#include "sim/isa/semantics/special_functions.h"

#include <bit>
#include <cmath>

#include "sim/isa/semantics/interpolation.h"

namespace weft::isa {
namespace {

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

Real hyperbolic_tangent(const FunctionInput& x) {
  const auto binade = static_cast<std::size_t>(x.exponent - kLeastTanhExponent);
  if (binade + 1 >= kTanhStarts.size()) {
    return {1, 0, x.negative};
  }
  const unsigned parabolas = kTanhStarts[binade + 1] - kTanhStarts[binade];
  return kTanh.scaled((kTanhStarts[binade] << kOffsetBits) +
                          (x.fraction * parabolas >> (kFractionBits - kOffsetBits)),
                      0, x.negative);
}

Real evaluate(SpecialFunction function, const FunctionInput& x) {
  using enum SpecialFunction;
  switch (function) {
    case Cosine:
    case Sine: return sine(x, function == Cosine);
    case PowerOfTwo: return power_of_two(x);
    case Logarithm: return logarithm(x);
    case Tanh: return hyperbolic_tangent(x);
    case Reciprocal:
    case ReciprocalOfDouble: return reciprocal(x);
    default: return square_root(x, function != Root);
  }
}

/// What `pack_float` gives, but quicker for a normal number.
std::uint32_t truncated(const Layout& layout, const Real& value) {
  const auto significand = static_cast<std::uint64_t>(value.significand);
  const int unused = std::countl_zero(significand);
  const int field = value.exponent + 63 - unused + layout.bias();
  if (significand == 0 || field < 1 || field > 2 * layout.bias()) {
    return static_cast<std::uint32_t>(pack_float(layout, value, Rounding::TowardZero, true));
  }
  return static_cast<std::uint32_t>((value.negative ? layout.sign() : 0) |
                                    static_cast<std::uint64_t>(field) << layout.fraction_bits |
                                    significand << unused << 1 >> (64 - layout.fraction_bits));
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
  const FunctionInput x{magnitude != input, magnitude < layout.least_normal(),
                        magnitude == layout.infinity(),
                        static_cast<int>(magnitude >> layout.fraction_bits) - layout.bias(),
                        input << (kFractionBits - layout.fraction_bits) & kFractionMask};
  if (function == SpecialFunction::Tanh && x.exponent < kLeastTanhExponent) {
    return input;
  }
  return truncated(layout, evaluate(function, x));
}

std::uint32_t approximate_half(SpecialFunction function, Format format, std::uint32_t input) {
  const Layout& half = layout_of(format);
  const Layout& single = layout_of(Format::F32);
  const auto widened =
      static_cast<std::uint32_t>(pack_float(single, unpack(half, input), Rounding::TowardZero));
  const Real result = unpack(single, approximate(function, widened));
  // It is truncated, but what is too large becomes infinite.
  const bool overflows = format == Format::F16 && function == SpecialFunction::PowerOfTwo &&
                         std::bit_cast<float>(widened) >= kExponentBeyondHalves;
  return static_cast<std::uint32_t>(overflows ? half.infinity()
                                              : pack_float(half, result, Rounding::TowardZero));
}

}  // namespace weft::isa
