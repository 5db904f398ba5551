#pragma once

#include <array>

#include "sim/isa/executor/memory_view.h"

namespace weft::isa {

/// The few allocations that a block has reached last, since searching all of them is slow.
class RegionCache {
 public:
  struct Entry {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    std::uint64_t shift = 0;  ///< From the program's addresses to the machine's.
    bool takes_atomics = false;
  };

  explicit RegionCache(const MemoryView& memory) : memory_(memory), losses_(memory.losses()) {}

  /// The allocation that holds the address. Null if there is none within the GPU's reach.
  const Entry* find(std::uint64_t address) {
    if (losses_ != memory_.losses()) [[unlikely]] {
      losses_ = memory_.losses();
      entries_ = {};
    }
    for (const Entry& entry : entries_) {
      if (address - entry.start < entry.size) {
        return &entry;
      }
    }
    return fetch(Address{address});
  }

 private:
  const Entry* fetch(Address address) {
    const auto region = memory_.nearest(address);
    if (!region || !region->obstacle.empty() || !region->allocation.holds(address, 1_B)) {
      return nullptr;
    }
    const auto [start, size] = region->allocation;
    return &(entries_[fetches_++ % entries_.size()] = {start.value(), size.count(),
                                                       (region->in_machine - start).count(),
                                                       region->atomic_obstacle.empty()});
  }

  const MemoryView& memory_;
  std::uint64_t losses_;
  std::array<Entry, 4> entries_{};
  unsigned fetches_ = 0;
};

}  // namespace weft::isa
