#include "sim/core/allocation_map.h"

#include <algorithm>

namespace weft {

std::optional<Address> AllocationMap::allocate(Bytes size) {
  if (size > capacity_ - used_) {
    return std::nullopt;
  }
  const Address address = start_ + used_;
  allocations_.emplace(address, size);
  // Aligned as by cudaMalloc, with a gap that makes a small overrun a fault instead of a write to
  // the neighbour.
  constexpr std::uint64_t kAlignment = 512;
  used_ = std::min(capacity_, used_ + Bytes{round_up(size.count(), kAlignment) + kAlignment});
  return address;
}

std::optional<Allocation> AllocationMap::nearest(Address address) const {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) {
    return std::nullopt;
  }
  --after;
  return Allocation{after->first, after->second};
}

bool AllocationMap::holds(Address address, Bytes length) const {
  const auto allocation = nearest(address);
  return allocation && allocation->holds(address, length);
}

}  // namespace weft
