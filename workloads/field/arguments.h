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

/// For the kernels that take any layout, with or without tiles, and chains.
struct GeneralArguments {
  std::uint64_t a;
  std::uint64_t b;
  std::uint64_t c;  ///< Only mul_add reads it.
  std::uint64_t result;
  std::uint32_t elements;  ///< At most kLargestBatch.
  std::uint32_t steps;     ///< How often the operation is applied.
  std::uint32_t is_soa;
  std::uint32_t is_tiled;
  Modulus modulus;
};

/// So that a word's index fits in 32 bits.
constexpr std::uint32_t kLargestBatch = 1U << 28;

/// A tile in shared memory has a gap after every 128 bytes, which spreads it over the banks.
constexpr unsigned kTileBytesPerThread = sizeof(Element) + sizeof(Element) / 8;

}  // namespace weft::field
