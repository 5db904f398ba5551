#pragma once

#include "sim/isa/executor/recent_ranges.h"

namespace weft::isa {

/// The few allocations that a block has reached last, since searching all of them is slow.
class RegionCache {
 public:
  struct Entry {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    std::uint64_t shift = 0;  ///< From the program's addresses to the machine's.
    bool takes_atomics = false;

    [[nodiscard]] bool holds(std::uint64_t address) const { return address - start < size; }
  };

  explicit RegionCache(const MemoryView& memory) : recent_(memory) {}

  /// The allocation that holds the address. Null if there is none within the GPU's reach.
  const Entry* find(std::uint64_t address) {
    const Entry* known = recent_.find(address);
    return known != nullptr ? known : fetch(Address{address});
  }

 private:
  const Entry* fetch(Address address) {
    const auto region = recent_.view().nearest(address);
    if (!region || !region->obstacle.empty() || !region->allocation.holds(address, 1_B)) {
      return nullptr;
    }
    const auto [start, size] = region->allocation;
    return &recent_.add({start.value(), size.count(), (region->in_machine - start).count(),
                         region->atomic_obstacle.empty()});
  }

  RecentRanges<Entry> recent_;
};

}  // namespace weft::isa
