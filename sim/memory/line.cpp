#include "sim/memory/line.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace weft {

ByteMask ByteMask::of_range(unsigned offset, unsigned count) {
  ByteMask mask;
  if (count == kLineBytes) {
    mask.sectors_.fill(~0U);
    return mask;
  }
  for (const unsigned end = offset + count; offset < end;) {
    const unsigned run = std::min(end - offset, kSectorBytes - offset % kSectorBytes);
    mask.add(offset, run);
    offset += run;
  }
  return mask;
}

ByteMask ByteMask::of_sectors(SectorMask sectors) {
  ByteMask mask;
  for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
    mask.sectors_[sector] = (sectors >> sector & 1) != 0 ? ~0U : 0;
  }
  return mask;
}

std::pair<unsigned, unsigned> ByteMask::bounds() const {
  const unsigned touched = touched_sectors();
  const auto first = static_cast<unsigned>(std::countr_zero(touched));
  const auto last = static_cast<unsigned>(std::bit_width(touched)) - 1;
  return {first * kSectorBytes + static_cast<unsigned>(std::countr_zero(sectors_[first])),
          last * kSectorBytes + static_cast<unsigned>(std::bit_width(sectors_[last]))};
}

void ByteMask::copy(const std::byte* from, std::byte* to) const {
  for (const std::uint32_t bytes : sectors_) {
    if (bytes == ~0U) {
      std::memcpy(to, from, kSectorBytes);
    } else if (bytes != 0) {
      constexpr unsigned kWord = 4;
      const std::uint32_t words = bytes & bytes >> 1 & bytes >> 2 & bytes >> 3 & 0x1111'1111;
      for (std::uint32_t left = words; left != 0; left &= left - 1) {
        std::memcpy(to + std::countr_zero(left), from + std::countr_zero(left), kWord);
      }
      for (std::uint32_t left = bytes & ~(words * 0xf); left != 0; left &= left - 1) {
        to[std::countr_zero(left)] = from[std::countr_zero(left)];
      }
    }
    from += kSectorBytes;
    to += kSectorBytes;
  }
}

}  // namespace weft
