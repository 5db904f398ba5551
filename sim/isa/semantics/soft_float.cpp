#include "sim/isa/semantics/soft_float.h"

#include <algorithm>
#include <bit>

namespace weft::isa {
namespace {

int width_of(Significand value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

/// Shifts right, and keeps in the lowest bit whether anything was lost.
Significand shift_sticky(Significand value, int distance) {
  const Significand kept = distance < 128 ? value >> distance : 0;
  const bool exact = distance < 128 ? kept << distance == value : value == 0;
  return kept | (exact ? 0 : 1);
}

/// The magnitude as a whole multiple of two to the `unit`. It must fit.
Significand multiples_of(const Real& value, int unit, Rounding rounding) {
  const int dropped = unit - value.exponent;
  if (dropped <= 0) {
    return value.significand << -dropped;
  }
  const Significand quarters =
      dropped == 1 ? value.significand << 1 : shift_sticky(value.significand, dropped - 2);
  const auto rest = static_cast<unsigned>(quarters & 3);
  const Significand whole = quarters >> 2;
  const bool up = rounding == Rounding::NearestEven
                      ? rest + (whole & 1) > 2
                      : rest != 0 && rounding == (value.negative ? Rounding::Down : Rounding::Up);
  return whole + (up ? 1 : 0);
}

}  // namespace

Real unpack(const Layout& layout, std::uint64_t bits) {
  const bool negative = layout.is_signed && (bits & layout.sign()) != 0;
  if (!layout.is_float()) {
    return {(negative ? 0 - bits : bits) & layout.mask(), 0, negative};
  }
  const std::uint64_t magnitude = layout.magnitude(bits);
  if (magnitude >= layout.infinity()) {
    return {0, 0, negative, layout.is_nan(bits) ? Real::kNan : Real::kInfinite};
  }
  // Subnormals share the least exponent, and have no leading one.
  const std::uint64_t above_least =
      std::max<std::uint64_t>(magnitude >> layout.fraction_bits, 1) - 1;
  return {
      magnitude - (above_least << layout.fraction_bits),
      static_cast<int>(above_least) + 1 - layout.bias() - static_cast<int>(layout.fraction_bits),
      negative};
}

Real product(const Real& a, const Real& b) {
  Real::Kind kind = std::max(a.kind, b.kind);
  if (kind == Real::kInfinite && (a.is_zero() || b.is_zero())) {
    kind = Real::kNan;
  }
  return {a.significand * b.significand, a.exponent + b.exponent, a.negative != b.negative, kind};
}

Real sum(Real a, Real b, Rounding rounding) {
  if (a.kind != Real::kFinite || b.kind != Real::kFinite) {
    Real special = a.kind > b.kind ? a : b;
    special.kind = a.kind == b.kind && a.negative != b.negative ? Real::kNan : special.kind;
    return special;
  }
  if (a.is_zero() != b.is_zero()) {
    return a.is_zero() ? b : a;
  }
  // A product has at most 106 bits. So bits are lost only when too few cancel for that to matter.
  for (Real* term : {&a, &b}) {
    const int room = 126 - width_of(term->significand);
    term->significand <<= room;
    term->exponent -= room;
  }
  if (std::pair{a.exponent, a.significand} < std::pair{b.exponent, b.significand}) {
    std::swap(a, b);
  }
  const Significand smaller = shift_sticky(b.significand, a.exponent - b.exponent);
  if (a.negative == b.negative) {
    a.significand += smaller;
  } else {
    a.significand -= smaller;
    a.negative = a.significand == 0 ? rounding == Rounding::Down : a.negative;
  }
  return a;
}

Real rounded_to_integer(Real value, Rounding rounding) {
  if (value.exponent < 0) {
    value.significand = multiples_of(value, 0, rounding);
    value.exponent = 0;
  }
  return value;
}

std::uint64_t pack_float(const Layout& layout, const Real& value, Rounding rounding, bool flushes) {
  if (value.kind == Real::kNan) {
    return layout.default_nan();
  }
  const std::uint64_t sign = value.negative ? layout.sign() : 0;
  if (value.kind == Real::kInfinite || value.significand == 0) {
    return sign | (value.is_zero() ? 0 : layout.infinity());
  }
  const int fraction_bits = static_cast<int>(layout.fraction_bits);
  const int field = value.exponent + width_of(value.significand) - 1 + layout.bias();
  // Flushing looks at the number as rounded to full precision, however small it is.
  const int used = std::max(field, flushes ? 0 : 1);
  const auto significand = static_cast<std::uint64_t>(
      multiples_of(value, used - layout.bias() - fraction_bits, rounding));
  if (used == 0) {
    return sign | (significand == 2 * layout.least_normal() ? layout.least_normal() : 0);
  }
  // The leading one, and a carry out of rounding, add to the exponent.
  const std::uint64_t magnitude =
      (static_cast<std::uint64_t>(std::min(used - 1, 2 * layout.bias())) << fraction_bits) +
      significand;
  const bool overflows_to_infinity = rounding == Rounding::NearestEven ||
                                     rounding == (value.negative ? Rounding::Down : Rounding::Up);
  return sign | std::min(magnitude, layout.infinity() - (overflows_to_infinity ? 0 : 1));
}

std::uint64_t pack_integer(const Layout& layout, const Real& value, Rounding rounding) {
  std::uint64_t limit = value.negative ? 0 : layout.mask();
  if (layout.is_signed) {
    limit = layout.sign() - (value.negative ? 0 : 1);
  }
  const bool is_huge = value.kind == Real::kInfinite || value.exponent > 64;
  const auto magnitude = static_cast<std::uint64_t>(
      is_huge ? limit : std::min<Significand>(multiples_of(value, 0, rounding), limit));
  return value.negative ? 0 - magnitude : magnitude;
}

}  // namespace weft::isa
