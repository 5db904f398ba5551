#pragma once

#include "sim/isa/executor/region_cache.h"
#include "sim/isa/warp/access_forms.h"
#include "sim/memory/address_space.h"
#include "sim/memory/host_bytes.h"

namespace weft::isa {

/// Where this process has the pages of global memory that a block has reached last.
class PlaceCache {
 public:
  explicit PlaceCache(const MemoryView& view) : recent_(view) {}

  /// Bytes of one allocation, among which is that at the address. Empty if there are none.
  const PlacedBytes& find(std::uint64_t address, RegionCache& regions, AddressSpace& memory) {
    if (const PlacedBytes* known = recent_.find(address)) {
      return *known;
    }
    const PlacedBytes place = fetch(address, regions, memory);
    return place.bytes.empty() ? kNowhere : recent_.add(place);
  }

 private:
  static constexpr PlacedBytes kNowhere{};

  static PlacedBytes fetch(std::uint64_t address, RegionCache& regions, AddressSpace& memory) {
    const RegionCache::Entry* region = regions.find(address);
    if (region == nullptr) {
      return {};
    }
    const auto [run_start, bytes] = memory.run_around(Address{address + region->shift});
    const std::uint64_t first = run_start.value() - region->shift;
    const std::uint64_t before = std::min(address - first, address - region->start);
    const std::uint64_t skipped = address - first - before;
    if (skipped >= bytes.size() || is_in_other_process(Address::of(bytes.data()))) {
      return {};
    }
    const std::uint64_t start = address - before;
    return {start, bytes.subspan(skipped, std::min(bytes.size() - skipped,
                                                   region->start + region->size - start))};
  }

  RecentRanges<PlacedBytes> recent_;
};

}  // namespace weft::isa
