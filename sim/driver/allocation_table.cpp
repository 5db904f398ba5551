#include "sim/driver/allocation_table.h"

#include <unistd.h>

#include "sim/runtime/out_of_memory.h"

namespace weft {
namespace {

// That of the widest access, and all that malloc promises. Keeping more of a registered pointer
// would let times depend on the heap, which the program shares with the simulator's threads.
constexpr std::uint64_t kKeptAlignment = 16;

}  // namespace

AllocationTable::AllocationTable(const SystemInfo& system)
    : AllocationTable(system, std::make_shared<Common>(), nullptr) {
  for (unsigned index = 0; index < system.gpu_count(); ++index) {
    common_->memories.emplace_back(GpuId{index}, system.device(GpuId{index}).memory);
  }
}

AllocationTable::AllocationTable(const AllocationTable& sibling, DistantProcess& process)
    : AllocationTable(sibling.system_, sibling.common_, &process) {}

AllocationTable::AllocationTable(const SystemInfo& system, std::shared_ptr<Common> common,
                                 DistantProcess* process)
    : system_(system), common_(std::move(common)), process_(process) {
  common_->tables.push_back(this);
  for (unsigned index = 0; index < system.gpu_count(); ++index) {
    views_.emplace_back(*this, GpuId{index});
  }
}

Address AllocationTable::allocate(GpuId gpu, Bytes size) {
  AllocationMap& memory = common_->memories.at(index_of(gpu));
  const auto address = memory.allocate(size);
  if (!address) {
    throw OutOfMemory(gpu, size, memory.capacity() - memory.used(), memory.capacity());
  }
  forget_freed({*address, size});
  hold(*address);
  return *address;
}

ManagedArena& AllocationTable::add_managed() {
  return *(common_->managed = std::make_unique<ManagedArena>(
               process_ != nullptr ? process_->process() : ::getpid()));
}

Address AllocationTable::allocate_managed(Bytes size) {
  ManagedArena& arena = *managed();
  if (process_ != nullptr && !has_managed_) {
    process_->share(arena.mapping(), arena.file());
  }
  has_managed_ = true;
  const auto address = arena.allocate(size);
  if (!address) {
    throw OutOfMemory("all managed memory must fit in " + brief(arena.allocations().capacity()));
  }
  hold(*address);
  note_host_pages({arena.name_of({*address, size}).widened_to(kGpuPage), std::nullopt});
  return *address;
}

call::MapHost AllocationTable::allocate_pinned(Bytes size) {
  std::optional<MappedPages> pages;
  const std::span bytes =
      size < PinnedPool::kPage ? pool_.allocate(size) : pages.emplace(pool_.map(size)).bytes();
  const call::MapHost map = place_on_host(Address::of(bytes.data()), Bytes{bytes.size()});
  pinned_.emplace(map.start, PinnedBuffer{{{map.start, size}, map.place}, false, std::move(pages)});
  forget_freed({map.start, size});
  return map;
}

call::MapHost AllocationTable::pin(std::span<std::byte> bytes) {
  const Allocation own{Address::of(bytes.data()), Bytes{bytes.size()}};
  const Bytes before{own.start.value() % kKeptAlignment};
  const call::MapHost map =
      place_on_host(name_of_own(round_down(own.start, Bytes{kKeptAlignment})), before + own.size);
  pinned_.emplace(own.start, PinnedBuffer{{own, map.place + before}, true});
  return map;
}

call::MapHost AllocationTable::place_on_host(Address start, Bytes size) {
  const Address next =
      common_->next_host_place + Bytes{round_up(size.count() + 1, kHostPage.count())};
  return {start, size, std::exchange(common_->next_host_place, next)};
}

bool AllocationTable::free_device(Address start) {
  note_loss();
  if (--holds_[start] != 0) {
    return false;
  }
  holds_.erase(start);
  own_access_.erase(start);
  if (is_of_other_process(start)) {
    return false;
  }
  AllocationMap& memory = common_->memories[index_of(*allocated_on(start))];
  common_->freed[start] = memory.nearest(start).value_or(Allocation{}).size;
  memory.free(start);
  return true;
}

bool AllocationTable::is_of_other_process(Address start) const {
  const auto holds_it = [&](const AllocationTable* table) { return table->holds_.contains(start); };
  return common_->tables.size() > 1 && !holds_it(this) &&
         std::ranges::any_of(common_->tables, holds_it);
}

std::vector<KnownMemory> AllocationTable::all() const {
  std::vector<KnownMemory> all;
  for (const auto& [start, count] : holds_) {
    all.insert(all.end(), count, find(start).value());
  }
  for (const auto& [start, buffer] : pinned_) {
    all.push_back(find(start).value());
  }
  return all;
}

void AllocationTable::map(const MappedRange& mapping) {
  note_loss();
  mappings_[mapping.range.start] = mapping;
}

void AllocationTable::unmap(Address start) {
  note_loss();
  mappings_.erase(start);
}

const MappedRange* AllocationTable::mapping_at(Address address) const {
  const auto after = mappings_.upper_bound(address);
  return after != mappings_.begin() && std::prev(after)->second.range.holds(address, 1_B)
             ? &std::prev(after)->second
             : nullptr;
}

void AllocationTable::note_host_pages(const HostPagesNote& note) const {
  for (const AllocationTable* table : common_->tables) {
    if (table->has_managed_ && table->host_watcher_) {
      table->host_watcher_(note);
    }
  }
}

void AllocationTable::set_access(Address start, GpuSet peers) {
  note_loss();
  own_access_[start] = peers;
}

bool AllocationTable::is_open_to(GpuId gpu, Address address) const {
  const GpuId owner = allocated_on(address).value_or(gpu);
  if (gpu != owner && !own_access_.empty()) {
    const auto allocation = memory_of(owner).nearest(address);
    if (allocation && allocation->holds(address, 1_B) && own_access_.contains(allocation->start)) {
      return own_access_.at(allocation->start)[index_of(gpu)];
    }
  }
  return is_peer_enabled(gpu, owner);
}

call::FreeManaged AllocationTable::free_managed(const Allocation& allocation) {
  note_loss();
  holds_.erase(allocation.start);
  const call::FreeManaged freed = managed()->free(allocation);
  note_host_pages(
      {managed()->name_of(managed()->unused_pages_of(allocation, kGpuPage)), HostCopy::Own});
  return freed;
}

void AllocationTable::note_loss() {
  for (View& view : views_) {
    view.note_loss();
  }
}

Address AllocationTable::unpin(Address start) {
  note_loss();
  const PinnedBuffer& buffer = pinned_.at(start);
  if (!buffer.is_registered && !buffer.own_pages) {
    common_->freed[start] = buffer.region.allocation.size;
    pool_.free(start);
  } else if (buffer.own_pages && process_ != nullptr) {
    process_->unshare(start);
  }
  const Address place{buffer.region.in_machine.value() - start.value() % kKeptAlignment};
  pinned_.erase(start);
  return place;
}

std::optional<KnownMemory> AllocationTable::find(Address address) const {
  const auto region = views_.front().nearest(address);
  if (!region || !region->allocation.holds(address, 1_B) ||
      is_of_other_process(region->allocation.start)) {
    return std::nullopt;
  }
  Allocation found = region->allocation;
  if (is_reserved_pointer(address)) {
    while (const MappedRange* next = mapping_at(found.end())) {
      found.size += next->range.size;
    }
    return {{found, MemoryKind::Device}};
  }
  if (const auto pinned = pinned_.find(found.start); pinned != pinned_.end()) {
    return {{found, pinned->second.is_registered ? MemoryKind::Registered : MemoryKind::Pinned}};
  }
  if (is_gpu_address(address)) {
    return {{found, MemoryKind::Device}};
  }
  return {{found, system_.device_at(address) ? MemoryKind::Attached : MemoryKind::Managed}};
}

bool AllocationTable::overlaps_pinned(Allocation bytes) const {
  const auto next = pinned_.lower_bound(bytes.start);
  return find(bytes.start) || (next != pinned_.end() && bytes.holds(next->first, 1_B));
}

}  // namespace weft
