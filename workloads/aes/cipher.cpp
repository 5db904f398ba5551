#include "workloads/aes/cipher.h"

#include <bit>
#include <cstring>

namespace weft::aes {
namespace {

/// Multiplication by x in AES's field of 256 elements.
constexpr std::uint8_t twice(std::uint8_t value) {
  return static_cast<std::uint8_t>(value << 1 ^ (value >= 0x80 ? 0x1b : 0));
}

std::uint32_t substitute_word(std::uint32_t word) {
  std::uint32_t result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    result |= std::uint32_t{sbox()[word >> shift & 0xff]} << shift;
  }
  return result;
}

std::uint64_t big_endian_value(std::span<const std::byte> bytes) {
  std::uint64_t value = 0;
  for (const std::byte byte : bytes) {
    value = value << 8 | std::to_integer<unsigned>(byte);
  }
  return value;
}

}  // namespace

// FIPS-197, section 5.1.1: the inverse in the field, then an affine map.
const std::array<std::uint8_t, kTableEntries>& sbox() {
  static constexpr auto kSbox = [] {
    // The powers of x + 1 run through every element but zero, and power i inverts power 255 - i.
    std::array<std::uint8_t, kTableEntries> powers{1};
    for (unsigned i = 1; i < kTableEntries; ++i) {
      powers[i] = powers[i - 1] ^ twice(powers[i - 1]);
    }
    std::array<std::uint8_t, kTableEntries> table{0x63};
    for (unsigned i = 0; i < kTableEntries - 1; ++i) {
      const std::uint8_t inverse = powers[kTableEntries - 1 - i];
      table[powers[i]] = 0x63;
      for (int turn = 0; turn <= 4; ++turn) {
        table[powers[i]] ^= std::rotl(inverse, turn);
      }
    }
    return table;
  }();
  return kSbox;
}

const std::array<std::uint32_t, kTableEntries>& round_table() {
  static const auto kTable = [] {
    std::array<std::uint32_t, kTableEntries> table{};
    for (unsigned i = 0; i < kTableEntries; ++i) {
      const std::uint32_t once = sbox()[i];
      const std::uint32_t doubled = twice(sbox()[i]);
      table[i] = doubled | once << 8 | once << 16 | (doubled ^ once) << 24;
    }
    return table;
  }();
  return kTable;
}

// FIPS-197, section 5.2.
Cipher::Cipher(std::span<const std::byte> key, std::span<const std::byte> iv)
    : round_keys(key.size() / 4 + 7) {
  const std::size_t key_words = key.size() / 4;
  const auto word = [&](std::size_t i) -> std::uint32_t& { return round_keys[i / 4][i % 4]; };
  std::memcpy(round_keys.data(), key.data(), key.size());
  std::uint8_t round_constant = 1;
  for (std::size_t i = key_words; i < 4 * round_keys.size(); ++i) {
    std::uint32_t previous = word(i - 1);
    if (i % key_words == 0) {
      previous = substitute_word(std::rotr(previous, 8)) ^ round_constant;
      round_constant = twice(round_constant);
    } else if (key_words == 8 && i % key_words == 4) {
      previous = substitute_word(previous);
    }
    word(i) = word(i - key_words) ^ previous;
  }
  if (!iv.empty()) {
    first_counter = {big_endian_value(iv.first(8)), big_endian_value(iv.last(8))};
  }
}

Counter Cipher::counter_at(std::uint64_t block) const {
  const Counter first = first_counter.value_or(Counter{});
  const std::uint64_t low = first.low + block;
  return {first.high + (low < block ? 1 : 0), low};
}

}  // namespace weft::aes
