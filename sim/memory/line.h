// The units in which kernels' accesses travel: lines of 128 bytes, in four sectors.
#pragma once

#include <array>
#include <cstddef>

#include "sim/memory/address.h"

namespace weft {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kSectorsPerLine = 4;
constexpr unsigned kLineBytes = kSectorBytes * kSectorsPerLine;

/// One bit a sector.
using SectorMask = std::uint8_t;
using LineData = std::array<std::byte, kLineBytes>;
constexpr SectorMask kWholeLine = (1U << kSectorsPerLine) - 1;

constexpr unsigned count_of(SectorMask sectors) {
  // Sixteen counts of four bits each: plain x86-64 has no instruction for this.
  return 0x4332'3221'3221'2110ULL >> (4 * (sectors & 0xfU)) & 0xf;
}

constexpr std::uint64_t line_number(Address address) { return address.value() / kLineBytes; }
constexpr Address line_address(std::uint64_t number) { return Address{number * kLineBytes}; }

/// One bit a byte of a line.
class ByteMask {
 public:
  /// Adds bytes that lie within one sector.
  void add(unsigned offset, unsigned count) {
    sectors_[offset / kSectorBytes] |= ~0U >> (kSectorBytes - count) << (offset % kSectorBytes);
  }
  void add(const ByteMask& other) {
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors_[sector] |= other.sectors_[sector];
    }
  }
  /// Removes all but these.
  void keep(const ByteMask& other) {
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors_[sector] &= other.sectors_[sector];
    }
  }
  void remove(const ByteMask& other) {
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors_[sector] &= ~other.sectors_[sector];
    }
  }

  [[nodiscard]] bool has(unsigned offset) const {
    return (sectors_[offset / kSectorBytes] >> (offset % kSectorBytes) & 1) != 0;
  }

  /// The first byte in the mask, which must have one, and the first after its last.
  [[nodiscard]] std::pair<unsigned, unsigned> bounds() const;
  friend bool operator==(const ByteMask&, const ByteMask&) = default;

  static ByteMask of_range(unsigned offset, unsigned count);
  static ByteMask of_sectors(SectorMask sectors);

  [[nodiscard]] SectorMask touched_sectors() const {
    return sectors_where([](std::uint32_t bytes) { return bytes != 0; });
  }
  [[nodiscard]] SectorMask whole_sectors() const {
    return sectors_where([](std::uint32_t bytes) { return bytes == ~0U; });
  }

  /// Copies the masked bytes from one line to another.
  void copy(const std::byte* from, std::byte* to) const;

 private:
  template <class Test>
  [[nodiscard]] SectorMask sectors_where(Test test) const {
    unsigned mask = 0;
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      mask |= test(sectors_[sector]) ? 1U << sector : 0;
    }
    return static_cast<SectorMask>(mask);
  }

  std::array<std::uint32_t, kSectorsPerLine> sectors_{};
};

}  // namespace weft
