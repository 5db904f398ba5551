// What the field host program passes to its kernels. Both compilers read this file.
#pragma once

#include <array>
#include <cstdint>

namespace weft::field {

constexpr unsigned kLimbs = 8;

/// A 256-bit number, least significant limb first.
using Element = std::array<std::uint32_t, kLimbs>;

struct Modulus {
  Element value;                  ///< Below 2^254, so a sum of two elements needs no ninth limb.
  std::uint32_t negated_inverse;  ///< -1 / value, modulo 2^32.
};

struct Arguments {
  std::uint64_t a;
  std::uint64_t b;
  std::uint64_t result;
  std::uint32_t elements;
  std::uint32_t limb_pitch;  ///< In the SoA layout, words from one limb's array to the next.
  Modulus modulus;
};

}  // namespace weft::field
