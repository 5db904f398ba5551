#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace weft {

/// A run of consecutive items.
struct Share {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// Splits items as evenly as possible into at most `parts` shares, none of them empty.
inline std::vector<Share> split_evenly(std::uint64_t items, std::uint64_t parts) {
  std::vector<Share> shares;
  for (std::uint64_t part = 0, first = 0; part < std::min(parts, items); ++part) {
    shares.push_back({first, items / parts + (part < items % parts ? 1 : 0)});
    first += shares.back().count;
  }
  return shares;
}

}  // namespace weft
