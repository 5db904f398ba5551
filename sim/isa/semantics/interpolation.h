// How the special-function unit evaluates its tables.
#pragma once

#include "sim/isa/semantics/soft_float.h"
#include "sim/isa/semantics/special_function_tables.h"

namespace weft::isa {

constexpr unsigned kFractionBits = 23;
constexpr std::uint32_t kFractionMask = (1U << kFractionBits) - 1;
constexpr unsigned kOffsetBits = 17;

/// The unit's squarer leaves out the low partial products. They depend on all of the offset's bits.
inline std::int64_t rough_square(std::uint32_t offset) {
  std::uint32_t total = 0;
#pragma GCC unroll 16
  for (unsigned bit = 2; bit < kOffsetBits; ++bit) {
    total += (0 - (offset >> bit & 1)) & offset >> (kOffsetBits + 1 - bit);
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
constexpr Interpolation kTanh{kTanhs.data(), 17, 16, 0, -40};

constexpr int kLeastTanhExponent = -8;  ///< Below it, a number is its own hyperbolic tangent.
constexpr float kExponentBeyondHalves = 16;

}  // namespace weft::isa
