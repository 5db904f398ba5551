// What is mapped around allocations. The rules are those that an H200 showed:
// docs/how-to/ordering.md.
#include <algorithm>

#include "sim/driver/allocation_table.h"

namespace weft {
namespace {

/// Smaller allocations share pages of this size.
constexpr Bytes kSharedPage = 2_MiB;

Allocation pages_around(const Allocation& allocation, Bytes page) {
  const Address start{allocation.start.value() - allocation.start.value() % page.count()};
  return {start,
          Bytes{round_up((allocation.start + allocation.size - start).count(), page.count())}};
}

Bytes gap_between(const Allocation& allocation, Address address) {
  return address < allocation.start
             ? allocation.start - address
             : address - std::min(address, allocation.start + allocation.size);
}

}  // namespace

std::optional<isa::Margin> AllocationTable::View::margin_at(const Allocation& access,
                                                            bool writes) const {
  const Address address = access.start;
  const auto freed = table_.freed_at(address);
  if (freed && freed->size < kSharedPage) {
    const isa::Region region = is_gpu_address(address) ? on_gpu(*freed) : isa::Region{*freed, {}};
    return {{region,
             is_gpu_address(address) ? address : AddressSpace::spill(address - freed->start),
             true}};
  }
  std::optional<isa::Region> closest;
  bool is_mapped = false;
  for (const auto& region : {nearest(address), following(address)}) {
    // A large allocation's pages go with it, but on a card it never lay in a small one's page.
    if (!region ||
        (freed && (region->allocation.size >= kSharedPage || address < region->allocation.start))) {
      continue;
    }
    is_mapped = is_mapped || table_.mapped_around(region->allocation).holds(address, access.size);
    if (!closest ||
        gap_between(region->allocation, address) < gap_between(closest->allocation, address)) {
      closest = region;
    }
  }
  if (!closest || !is_mapped) {
    return std::nullopt;
  }
  return {{*closest, table_.place_of_stray(*closest, access, writes)}};
}

std::optional<isa::Region> AllocationTable::View::following(Address address) const {
  // The first allocation of a GPU starts its window.
  if (const auto owner = allocated_on(address + kSharedPage)) {
    const auto next = index_of(*owner) < table_.common_->memories.size()
                          ? table_.memory_of(*owner).following(address)
                          : std::nullopt;
    return next ? std::optional{on_gpu(*next)} : std::nullopt;
  }
  if (const ManagedArena* managed = table_.managed();
      managed != nullptr && managed->spans(address)) {
    const auto next = managed->allocations().following(address);
    return next ? nearest(next->start) : std::nullopt;
  }
  const auto next = table_.pinned_.upper_bound(address);
  return next == table_.pinned_.end() ? std::nullopt : std::optional{next->second.region};
}

Allocation AllocationTable::mapped_around(const Allocation& allocation) const {
  if (is_gpu_address(allocation.start)) {
    // Before it lies another allocation, or else the driver's own memory.
    return {Address{allocation.start.value() - kSharedPage.count()},
            kSharedPage + Bytes{round_up(allocation.size.count(), kSharedPage.count())}};
  }
  if (managed() != nullptr && managed()->spans(allocation.start) && allocation.size < kSharedPage) {
    return pages_around(allocation, kSharedPage);
  }
  return pool_.page_at(allocation.start).value_or(pages_around(allocation, kHostPage));
}

Address AllocationTable::place_of_stray(const isa::Region& nearest, const Allocation& access,
                                        bool writes) const {
  const auto [start, size] = nearest.allocation;
  const Address in_place = nearest.in_machine + (access.start - start);
  if (const auto owner = allocated_on(nearest.in_machine)) {
    return in_place < window_of(*owner) ? in_place + kMaxGpuMemory : in_place;
  }
  // An access that is partly within a buffer needs its bytes. But next to one that was registered
  // lies the heap, which the program shares with the simulator.
  const bool overlaps = access.start < start + size && start < access.start + access.size;
  return overlaps && !(writes && pinned_.at(start).is_registered)
             ? in_place
             : AddressSpace::spill(in_place - kHostWindow);
}

std::optional<Allocation> AllocationTable::freed_at(Address address) const {
  const auto after = common_->freed.upper_bound(address);
  if (after == common_->freed.begin()) {
    return std::nullopt;
  }
  const Allocation freed{std::prev(after)->first, std::prev(after)->second};
  return freed.holds(address, 1_B) ? std::optional{freed} : std::nullopt;
}

void AllocationTable::forget_freed(const Allocation& reused) {
  const Address first = freed_at(reused.start).value_or(reused).start;
  common_->freed.erase(common_->freed.lower_bound(first),
                       common_->freed.lower_bound(reused.start + reused.size));
}

}  // namespace weft
