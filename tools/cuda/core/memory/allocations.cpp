#include "tools/cuda/core/memory/allocations.h"

#include <algorithm>

#include "sim/runtime/out_of_memory.h"
#include "tools/cuda/core/base/gpu_contexts.h"
#include "tools/cuda/core/base/own_pages.h"
#include "tools/cuda/core/base/thread_state.h"

namespace weft::cuda {

Address Allocations::allocate(MemoryKind kind, GpuId gpu, Bytes size, unsigned flags) {
  if (size == 0_B) {
    return {};
  }
  require(size <= kGpuWindowSize, Status::MemoryAllocation);
  pending_.release_what_is_due();
  const Address start =
      kind == MemoryKind::Device ? allocate_on(gpu, size) : driver_.allocate(kind, gpu, size);
  keep({{{start, size}, kind}, gpu, flags});
  return start;
}

Address Allocations::allocate_on(GpuId gpu, Bytes size) {
  try {
    return driver_.allocate(MemoryKind::Device, gpu, size);
  } catch (const OutOfMemory&) {
    if (!pending_.release_all(gpu)) {
      throw;
    }
    return driver_.allocate(MemoryKind::Device, gpu, size);
  }
}

Address Allocations::allocate_in(Stream& stream, Bytes size, const Pools::Shared& pool) {
  if (size == 0_B) {
    return {};
  }
  require(size <= kGpuWindowSize, Status::MemoryAllocation);
  require(pool->limit == 0_B || pool->used.now() + size <= in_granules(pool->limit),
          Status::MemoryAllocation);
  streams_.enter(stream);
  pending_.release_what_is_due();
  const auto reused = pending_.take(size, stream, *pool);
  const Allocation memory = reused ? *reused : Allocation{allocate_on(pool->gpu, size), size};
  keep({{memory, MemoryKind::Device}, pool->gpu, 0, pool, size});
  driver_.set_access(memory.start, pool->peers);
  pool->used.set(pool->used.now() + size);
  pool->reserved.set(std::max(pool->reserved.now(), need_of(*pool)));
  if (reused) {
    driver_.perform(call::Other{});
  }
  return memory.start;
}

void Allocations::register_pages(GpuId gpu, std::span<std::byte> bytes, unsigned flags) {
  const Allocation range{Address::of(bytes.data()), Bytes{bytes.size()}};
  require(bytes.data() != nullptr && !bytes.empty() && is_mapped(range));
  const auto known = driver_.find(range.start);
  require(!known || known->kind == MemoryKind::Registered);
  require(!driver_.overlaps_pinned(range), Status::HostMemoryAlreadyRegistered);
  driver_.pin(range);
  keep({{range, MemoryKind::Registered}, gpu, flags});
}

void Allocations::open(const Allocation& memory) {
  if (records_.contains(memory.start)) {
    driver_.release({memory, MemoryKind::Device});
  } else {
    keep({{memory, MemoryKind::Device}, allocated_on(memory.start).value()});
  }
  ++records_.at(memory.start).openings;
}

void Allocations::close(Address start) {
  const auto record = records_.find(start);
  require(record != records_.end() && record->second.openings != 0);
  if (--record->second.openings == 0) {
    const KnownMemory memory = records_.extract(record).mapped().memory;
    streams_.synchronize(this_thread().gpu);
    driver_.release(memory);
  }
}

void Allocations::free(Address start) {
  if (start == Address{}) {
    return;
  }
  const auto record = find(start);
  const auto memory = take(start, {MemoryKind::Device, MemoryKind::Managed});
  require(record && memory);
  if (record->pool) {
    pending_.add(memory->allocation, streams_.ends_on(record->gpu));
    driver_.perform(call::Other{});
    return;
  }
  if (const auto owner = allocated_on(start)) {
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
  streams_.enter(stream);
  const auto record = find(start);
  const auto memory = take(start, {MemoryKind::Device});
  require(record && memory, record && record->memory.kind == MemoryKind::Managed
                                ? Status::NotSupported
                                : Status::InvalidValue);
  pending_.add(memory->allocation, stream, record->pool);
  driver_.perform(call::Other{});
}

void Allocations::free_all(GpuId gpu, const GpuContext* owner) {
  std::vector<KnownMemory> owned;
  std::erase_if(records_, [&](const auto& entry) {
    const GpuId user = entry.second.openings != 0 && entry.second.context != nullptr
                           ? entry.second.context->gpu
                           : entry.second.gpu;
    const bool is_owned =
        user == gpu && !entry.second.pool && (owner == nullptr || entry.second.context == owner);
    if (is_owned) {
      owned.push_back(entry.second.memory);
    }
    return is_owned;
  });
  for (const KnownMemory& memory : owned) {
    // Other GPUs may be using pages of the host's.
    if (memory.kind != MemoryKind::Device) {
      streams_.synchronize_all();
    }
    driver_.release(memory);
  }
}

void Allocations::set_access(Pool& pool, GpuSet peers) {
  pool.peers = peers;
  for (const auto& [start, record] : records_) {
    if (record.pool.get() == &pool) {
      driver_.set_access(start, peers);
    }
  }
}

void Allocations::trim(Pool& pool, Bytes kept) const {
  if (kept < pool.reserved.now()) {
    pool.reserved.set(std::min(pool.reserved.now(), std::max(in_granules(kept), need_of(pool))));
  }
}

void Allocations::trim_pools() const {
  for (const auto& [handle, pool] : pools_.all()) {
    trim(*pool, pool->threshold - Bytes{pool->threshold.count() % kPoolGranule.count()});
  }
}

std::optional<Allocations::Record> Allocations::find(Address address) const {
  auto memory = driver_.find(address);
  if (!memory) {
    return std::nullopt;
  }
  if (is_reserved_pointer(address)) {
    memory->allocation = driver_.mapping_at(address).value().range;
  }
  const auto record = records_.find(memory->allocation.start);
  return record != records_.end()
             ? record->second
             : Record{.memory = *memory,
                      .gpu = driver_.home_of(address).value_or(this_thread().gpu),
                      .is_variable = true};
}

Bytes Allocations::free_on(GpuId gpu) {
  pending_.release_what_is_due();
  return driver_.unused_on(gpu);
}

std::optional<KnownMemory> Allocations::take(Address start,
                                             std::initializer_list<MemoryKind> kinds) {
  const auto found = records_.find(start);
  if (found == records_.end() || found->second.openings != 0 ||
      std::ranges::count(kinds, found->second.memory.kind) == 0) {
    return std::nullopt;
  }
  if (const Pools::Shared& pool = found->second.pool) {
    pool->used.set(pool->used.now() - found->second.asked);
  }
  last_prefetches_.set(found->second.memory.allocation, {});
  return records_.extract(found).mapped().memory;
}

}  // namespace weft::cuda
