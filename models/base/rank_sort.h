#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

namespace weft {

constexpr unsigned kRankBits = 7;
constexpr std::size_t kMostToRank = 1U << kRankBits;

/// Sorts up to `kMostToRank` items by the lowest 25 bits of `key_of`, as a signed number. Equal
/// ones keep their order.
///
/// Each goes to the place that is the count of smaller keys. That is more work than a real sort
/// does, but in vectors, and without comparisons for the host to mispredict.
template <class Item, class KeyOf>
void sort_by_rank(std::span<Item> items, KeyOf key_of) {
  static_assert(std::is_trivially_copyable_v<Item>);
  constexpr std::size_t kAtOnce = 8;
  const std::size_t count = items.size();
  std::array<std::int32_t, kMostToRank + kAtOnce> keys;
  for (std::size_t index = 0; index < count; ++index) {
    keys[index] =
        static_cast<std::int32_t>(std::uint64_t{key_of(items[index])} << kRankBits | index);
  }
  std::fill_n(&keys[count], kAtOnce, 0);
  std::array<std::byte, kMostToRank * sizeof(Item)> unsorted;
  std::ranges::copy(std::as_bytes(items), unsorted.begin());
  for (std::size_t first = 0; first < count; first += kAtOnce) {
    std::array<std::uint32_t, kAtOnce> ranks{};
    for (std::size_t other = 0; other < count; ++other) {
      for (std::size_t own = 0; own < kAtOnce; ++own) {
        ranks[own] += keys[other] < keys[first + own] ? 1 : 0;
      }
    }
    for (std::size_t index = first; index < std::min(count, first + kAtOnce); ++index) {
      std::memcpy(&items[ranks[index - first]], &unsorted[index * sizeof(Item)], sizeof(Item));
    }
  }
}

}  // namespace weft
