#include "sim/memory/allocation_map.h"

#include <algorithm>
#include <bit>

namespace weft {

std::optional<Address> AllocationMap::allocate(Bytes size, Bytes alignment) {
  const Bytes least{std::bit_floor(size.count())};
  Address& first_useful = first_useful_[{least, alignment}];
  bool are_all_useless = true;
  for (auto candidate = gaps_.lower_bound(first_useful); candidate != gaps_.end(); ++candidate) {
    const auto [gap, room] = *candidate;
    first_useful = are_all_useless ? gap : first_useful;
    const Address start{round_up(gap.value(), alignment.count())};
    const Bytes padding = start - gap;
    if (padding > room || size > room - padding) {
      are_all_useless &= padding > room || least > room - padding;
      continue;
    }
    // The spare bytes make a small overrun a finding instead of an access to the neighbour.
    const Bytes taken =
        std::min(room - padding, Bytes{round_up(size.count(), kAlignment.count())} + kAlignment);
    gaps_.erase(gap);
    add_gap(gap, padding);
    add_gap(start + taken, room - padding - taken);
    allocations_.emplace(start, Sizes{size, taken});
    used_ += taken;
    return start;
  }
  return std::nullopt;
}

bool AllocationMap::free(Address start) {
  const auto allocation = allocations_.extract(start);
  if (allocation) {
    used_ -= allocation.mapped().taken;
    add_gap(start, allocation.mapped().taken);
    const Address gap = std::prev(gaps_.upper_bound(start))->first;
    for (auto& [kind, first] : first_useful_) {
      first = std::min(first, gap);
    }
  }
  return !allocation.empty();
}

void AllocationMap::add_gap(Address start, Bytes size) {
  if (const auto next = gaps_.extract(start + size)) {
    size += next.mapped();
  }
  const auto after = gaps_.upper_bound(start);
  if (after != gaps_.begin() && std::prev(after)->first + std::prev(after)->second == start) {
    std::prev(after)->second += size;
  } else if (size != 0_B) {
    gaps_.emplace(start, size);
  }
}

std::optional<Allocation> AllocationMap::nearest(Address address) const {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) {
    return std::nullopt;
  }
  --after;
  return Allocation{after->first, after->second.asked};
}

std::optional<Allocation> AllocationMap::following(Address address) const {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.end()) {
    return std::nullopt;
  }
  return Allocation{after->first, after->second.asked};
}

bool AllocationMap::holds(Address address, Bytes length) const {
  const auto allocation = nearest(address);
  return allocation && allocation->holds(address, length);
}

}  // namespace weft
