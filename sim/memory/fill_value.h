#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "sim/memory/address.h"

namespace weft {

/// What a memset writes: one element of 1, 2 or 4 bytes, at every multiple of that size.
class FillValue {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a byte is the usual element.
  constexpr FillValue(std::byte element)
      : FillValue(std::to_integer<std::uint32_t>(element), 1_B) {}
  /// Takes the low bytes of `element`.
  constexpr FillValue(std::uint32_t element, Bytes size)
      : word_(size == 1_B   ? (element & 0xffU) * 0x0101'0101U
              : size == 2_B ? (element & 0xffffU) * 0x0001'0001U
                            : element) {}

  [[nodiscard]] constexpr bool is_zero() const { return word_ == 0; }

  /// Sets `bytes` to what belongs at `start`.
  void write(Address start, std::span<std::byte> bytes) const {
    if (word_ >> 8 == (word_ & 0xff'ffffU)) {
      std::ranges::fill(bytes, static_cast<std::byte>(word_));
      return;
    }
    for (std::uint64_t address = start.value(); std::byte & byte : bytes) {
      byte = static_cast<std::byte>(word_ >> address++ % 4 * 8);
    }
  }

 private:
  std::uint32_t word_;
};

}  // namespace weft
