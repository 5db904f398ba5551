// What the host works out before any kernel runs: tables, round keys and counters.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "workloads/aes/arguments.h"

namespace weft::aes {

const std::array<std::uint8_t, kTableEntries>& sbox();
/// For each byte, the column that MixColumns makes of its S-box value in row 0.
const std::array<std::uint32_t, kTableEntries>& round_table();

struct Cipher {
  /// The key has 16, 24 or 32 bytes. With an `iv` of 16 bytes the mode is CTR; with none, ECB.
  Cipher(std::span<const std::byte> key, std::span<const std::byte> iv);

  [[nodiscard]] unsigned rounds() const { return static_cast<unsigned>(round_keys.size() - 1); }
  /// The counter of the text's `block`th block.
  [[nodiscard]] Counter counter_at(std::uint64_t block) const;

  std::vector<Columns> round_keys;
  std::optional<Counter> first_counter;
};

}  // namespace weft::aes
