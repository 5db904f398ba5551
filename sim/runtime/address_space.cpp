#include "sim/runtime/address_space.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/runtime/out_of_memory.h"

namespace weft {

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
  reserve_host_memory(size);
  return *address;
}

std::span<std::byte> AddressSpace::allocate_pinned(Bytes size) {
  reserve_host_memory(size);
  // Whole pages, as CUDA gives. They start as zero, and cost nothing until they are written.
  const std::size_t length = size.count() + 1;
  void* pages = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): the system's macro.
    throw std::bad_alloc();
  }
  const std::span bytes{static_cast<std::byte*>(pages), size.count()};
  const Address start = Address::of(pages);
  pinned_.emplace(start,
                  PinnedBuffer{{bytes.data(), {length}}, {{start, size}, mappings_.add(bytes)}});
  return bytes;
}

bool AddressSpace::holds(Address address, Bytes size) const {
  const auto region = views_.front().nearest(address);
  return region && region->allocation.holds(address, size);
}

std::optional<isa::Region> AddressSpace::View::nearest(Address address) const {
  const auto owner = owner_of(address);
  if (!owner) {
    const auto after = space_.pinned_.upper_bound(address);
    return after == space_.pinned_.begin() ? std::nullopt
                                           : std::optional{std::prev(after)->second.region};
  }
  const auto allocation = index_of(*owner) < space_.memories_.size()
                              ? space_.memories_[index_of(*owner)].nearest(address)
                              : std::nullopt;
  if (!allocation) {
    return std::nullopt;
  }
  isa::Region region{*allocation, allocation->start};
  const PeerAccess access = space_.system_.peer_access(gpu_, *owner);
  if (access == PeerAccess::None) {
    region.obstacle = region.atomic_obstacle =
        "it is another GPU's, and this system has no peer access, as with GeForce cards; "
        "use a copy or pinned host memory";
  } else if (access == PeerAccess::Pcie) {
    region.atomic_obstacle = "atomics on another GPU's memory need NVLink, and PCIe has none";
  }
  return region;
}

void AddressSpace::Unmap::operator()(std::byte* pages) const { ::munmap(pages, size); }

// Refusing now is kinder than being killed by the operating system halfway through.
void AddressSpace::reserve_host_memory(Bytes size) {
  const Bytes installed = Bytes{static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))} *
                          static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES));
  host_memory_used_ += size;
  if (host_memory_used_ > installed) {
    throw OutOfMemory(fmt::format("the simulated memories need over {}, but this computer has {}",
                                  brief(host_memory_used_), brief(installed)));
  }
}

}  // namespace weft
