#include "sim/driver/address_space.h"

#include "sim/runtime/out_of_memory.h"

namespace weft {
namespace {

// That of the widest access, and all that malloc promises. Keeping more of a registered pointer
// would let times depend on the heap, which the program shares with the simulator's threads.
constexpr std::uint64_t kKeptAlignment = 16;

}  // namespace

AddressSpace::AddressSpace(const SystemInfo& system) : system_(system) {
  for (unsigned index = 0; index < system.gpu_count(); ++index) {
    memories_.emplace_back(GpuId{index}, system.device(GpuId{index}).memory);
    views_.emplace_back(*this, GpuId{index});
  }
}

Address AddressSpace::allocate(GpuId gpu, Bytes size) {
  AllocationMap& memory = memories_.at(index_of(gpu));
  const auto address = memory.allocate(size);
  if (!address) {
    throw OutOfMemory(gpu, size, memory.capacity() - memory.used(), memory.capacity());
  }
  forget_freed({*address, size});
  return *address;
}

std::span<std::byte> AddressSpace::allocate_pinned(Bytes size) {
  std::optional<MappedPages> pages;
  const std::span bytes =
      size < PinnedPool::kPage ? pool_.allocate(size) : pages.emplace(size).bytes();
  const Address start = Address::of(bytes.data());
  pinned_.emplace(start,
                  PinnedBuffer{{{start, size}, mappings_.add(bytes)}, false, std::move(pages)});
  forget_freed({start, size});
  return bytes;
}

std::span<std::byte> AddressSpace::pin(std::span<std::byte> bytes) {
  const Address start = Address::of(bytes.data());
  const Bytes before{start.value() % kKeptAlignment};
  const std::span mapped{bytes.data() - before.count(), before.count() + bytes.size()};
  pinned_.emplace(
      start, PinnedBuffer{{{start, Bytes{bytes.size()}}, mappings_.add(mapped) + before}, true});
  return mapped;
}

void AddressSpace::free_device(Address start) {
  note_loss();
  AllocationMap& memory = memories_[index_of(*owner_of(start))];
  freed_[start] = memory.nearest(start).value_or(Allocation{}).size;
  memory.free(start);
}

PageRange AddressSpace::free_managed(const Allocation& allocation) {
  note_loss();
  return managed_->free(allocation);
}

void AddressSpace::note_loss() {
  for (View& view : views_) {
    view.note_loss();
  }
}

Address AddressSpace::unpin(Address start) {
  note_loss();
  const PinnedBuffer& buffer = pinned_.at(start);
  if (!buffer.is_registered && !buffer.own_pages) {
    freed_[start] = buffer.region.allocation.size;
    pool_.free(start);
  }
  const Address place{buffer.region.in_machine.value() - start.value() % kKeptAlignment};
  mappings_.remove(place);
  pinned_.erase(start);
  return place;
}

std::optional<KnownMemory> AddressSpace::find(Address address) const {
  const auto region = views_.front().nearest(address);
  if (!region || !region->allocation.holds(address, 1_B)) {
    return std::nullopt;
  }
  const Allocation found = region->allocation;
  if (const auto pinned = pinned_.find(found.start); pinned != pinned_.end()) {
    return {{found, pinned->second.is_registered ? MemoryKind::Registered : MemoryKind::Pinned}};
  }
  return {{found, owner_of(address) ? MemoryKind::Device : MemoryKind::Managed}};
}

bool AddressSpace::overlaps_pinned(Allocation bytes) const {
  const auto next = pinned_.lower_bound(bytes.start);
  return find(bytes.start) || (next != pinned_.end() && bytes.holds(next->first, 1_B));
}

std::optional<isa::Region> AddressSpace::View::nearest(Address address) const {
  const auto owner = owner_of(address);
  if (!owner) {
    return nearest_on_host(address);
  }
  const auto allocation = index_of(*owner) < space_.memories_.size()
                              ? space_.memories_[index_of(*owner)].nearest(address)
                              : std::nullopt;
  return allocation ? std::optional{on_gpu(*allocation)} : std::nullopt;
}

isa::Region AddressSpace::View::on_gpu(const Allocation& allocation) const {
  const GpuId owner = owner_of(allocation.start).value_or(gpu_);
  isa::Region region{allocation, allocation.start};
  const PeerAccess access = space_.system_.peer_access(gpu_, owner);
  if (access == PeerAccess::None) {
    region.obstacle = region.atomic_obstacle =
        "it is another GPU's, and this system has no peer access, as with GeForce cards; "
        "use a copy or pinned host memory";
  } else if (disabled[index_of(owner)]) {
    region.obstacle = region.atomic_obstacle =
        "it is another GPU's; call cudaDeviceEnablePeerAccess first";
  } else if (access == PeerAccess::Pcie) {
    region.atomic_obstacle = "atomics on another GPU's memory need NVLink, and PCIe has none";
  }
  return region;
}

std::optional<isa::Region> AddressSpace::View::nearest_on_host(Address address) const {
  if (const ManagedArena* managed = space_.managed();
      managed != nullptr && managed->spans(address)) {
    const auto allocation = managed->allocations().nearest(address);
    if (!allocation) {
      return std::nullopt;
    }
    return {{*allocation, window_of(gpu_) + kManagedStart + managed->offset_of(allocation->start)}};
  }
  const auto after = space_.pinned_.upper_bound(address);
  return after == space_.pinned_.begin() ? std::nullopt
                                         : std::optional{std::prev(after)->second.region};
}

}  // namespace weft
