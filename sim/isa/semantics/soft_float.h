// Exact arithmetic on numbers of any format, rounded once at the end. It does not depend on the
// host's floating-point unit or its modes.
#pragma once

#include "sim/isa/number_format.h"

namespace weft::isa {

__extension__ using Significand = unsigned __int128;

/// A number as `significand` times two to the `exponent`. A NaN has no payload here.
struct Real {
  enum Kind : std::uint8_t { kFinite, kInfinite, kNan };

  Significand significand = 0;
  int exponent = 0;
  bool negative = false;
  Kind kind = kFinite;

  [[nodiscard]] bool is_zero() const { return kind == kFinite && significand == 0; }
};

/// `bits` is an integer or a float, as the layout says.
Real unpack(const Layout& layout, std::uint64_t bits);

/// The factors must come straight from `unpack`.
Real product(const Real& a, const Real& b);
/// Exact as far as any rounding can tell. `rounding` only decides the sign of a zero.
Real sum(Real a, Real b, Rounding rounding);
Real rounded_to_integer(Real value, Rounding rounding);

/// With `flushes`, a result that is too small for a normal number is zero.
std::uint64_t pack_float(const Layout& layout, const Real& value, Rounding rounding,
                         bool flushes = false);
/// Saturates. `value` is not a NaN.
std::uint64_t pack_integer(const Layout& layout, const Real& value, Rounding rounding);

}  // namespace weft::isa
