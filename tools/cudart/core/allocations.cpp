#include "tools/cudart/core/allocations.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "tools/cudart/core/status.h"

namespace weft::cudart {
namespace {

bool is_mapped(std::span<std::byte> bytes) {
  const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  const std::uint64_t before = Address::of(bytes.data()).value() % page;
  return ::msync(bytes.data() - before, before + bytes.size(), MS_ASYNC) == 0;
}

}  // namespace

Address Allocations::allocate(MemoryKind kind, GpuId gpu, Bytes size, unsigned flags) {
  if (size == 0_B) {
    return {};
  }
  require(size <= kGpuWindowSize, Status::MemoryAllocation);
  release_what_is_due();
  Address start;
  if (kind == MemoryKind::Device) {
    start = driver_.allocate(gpu, size);
  } else if (kind == MemoryKind::Managed) {
    start = driver_.allocate_managed(size);
  } else {
    start = Address::of(driver_.allocate_pinned(size).data());
  }
  records_.emplace(start, Record{{{start, size}, kind}, gpu, flags});
  return start;
}

void Allocations::register_pages(GpuId gpu, std::span<std::byte> bytes, unsigned flags) {
  const Allocation range{Address::of(bytes.data()), Bytes{bytes.size()}};
  require(bytes.data() != nullptr && !bytes.empty() && is_mapped(bytes));
  const auto known = driver_.memory().find(range.start);
  require(!known || known->kind == MemoryKind::Registered);
  require(!driver_.memory().overlaps_pinned(range), Status::HostMemoryAlreadyRegistered);
  driver_.pin(bytes);
  records_.emplace(range.start, Record{{range, MemoryKind::Registered}, gpu, flags});
}

void Allocations::free(Address start) {
  if (start == Address{}) {
    return;
  }
  const auto memory = take(start, {MemoryKind::Device, MemoryKind::Managed});
  require(memory.has_value());
  if (const auto owner = owner_of(start)) {
    streams_.synchronize(*owner);
  } else {
    streams_.synchronize_all();
  }
  driver_.release(*memory);
}

void Allocations::free_pinned(Address start) {
  if (start == Address{}) {
    return;
  }
  const auto memory = take(start, {MemoryKind::Pinned});
  require(memory.has_value());
  streams_.synchronize_all();
  driver_.release(*memory);
}

void Allocations::unregister_pages(Address start) {
  const auto memory = take(start, {MemoryKind::Registered});
  require(memory.has_value(), start == Address{} || find(start) ? Status::InvalidValue
                                                                : Status::HostMemoryNotRegistered);
  streams_.synchronize_all();
  driver_.release(*memory);
}

void Allocations::free_after(Address start, Stream& stream) {
  if (start == Address{}) {
    return;
  }
  const auto memory = take(start, {MemoryKind::Device});
  require(memory.has_value());
  due_later_.emplace_back(driver_.end_of(streams_.enter(stream)), *memory);
  driver_.perform(call::Other{});
}

void Allocations::free_all(GpuId gpu) {
  std::vector<KnownMemory> owned;
  std::erase_if(records_, [&](const auto& entry) {
    if (entry.second.gpu == gpu) {
      owned.push_back(entry.second.memory);
    }
    return entry.second.gpu == gpu;
  });
  for (const KnownMemory& memory : owned) {
    // Other GPUs may be using pages of the host's.
    if (memory.kind != MemoryKind::Device) {
      streams_.synchronize_all();
    }
    driver_.release(memory);
  }
}

std::optional<Allocations::Record> Allocations::find(Address address) const {
  const auto memory = driver_.memory().find(address);
  if (!memory) {
    return std::nullopt;
  }
  const auto record = records_.find(memory->allocation.start);
  return record != records_.end() ? record->second
                                  : Record{*memory, owner_of(address).value_or(GpuId{})};
}

Bytes Allocations::free_on(GpuId gpu) {
  release_what_is_due();
  const AllocationMap& memory = driver_.memory().memory_of(gpu);
  return memory.capacity() - memory.used();
}

std::optional<KnownMemory> Allocations::take(Address start,
                                             std::initializer_list<MemoryKind> kinds) {
  const auto found = records_.find(start);
  if (found == records_.end() || std::ranges::count(kinds, found->second.memory.kind) == 0) {
    return std::nullopt;
  }
  return records_.extract(found).mapped().memory;
}

void Allocations::release_what_is_due() {
  std::erase_if(due_later_, [&](const auto& due) {
    const bool is_due = machine_.has_reached(due.first);
    if (is_due) {
      driver_.release(due.second);
    }
    return is_due;
  });
}

}  // namespace weft::cudart
