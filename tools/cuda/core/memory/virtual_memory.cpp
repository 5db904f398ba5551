#include "tools/cuda/core/memory/virtual_memory.h"

#include <bit>

namespace weft::cuda {
namespace {

bool is_whole(Bytes size) { return size.count() % VirtualMemory::kGranule.count() == 0; }

void require_granules(Bytes size) { require(size != 0_B && is_whole(size)); }

bool overlap(const Allocation& a, const Allocation& b) {
  return a.start < b.end() && b.start < a.end();
}

}  // namespace

Address VirtualMemory::reserve(Bytes size, Bytes alignment) {
  require_granules(size);
  require(alignment == 0_B || std::has_single_bit(alignment.count()));
  const auto start = alignment <= kReservedPointersSize
                         ? reserved_.allocate(size, std::max(alignment, kGranule))
                         : std::nullopt;
  require(start.has_value(), Status::MemoryAllocation);
  return *start;
}

void VirtualMemory::free_addresses(const Allocation& range) {
  const auto known = reserved_.nearest(range.start);
  const auto mapping = mapped_.lower_bound(range.start);
  require(known && known->start == range.start && known->size == range.size &&
          (mapping == mapped_.end() || mapping->first >= range.end()));
  reserved_.free(range.start);
}

Address VirtualMemory::create(GpuId gpu, Bytes size, unsigned handle_types) {
  require_granules(size);
  require(size <= kGpuWindowSize, Status::MemoryAllocation);
  unbind_from_ended_objects();
  return add_handle({allocations_.allocate_on(gpu, size), size}, handle_types);
}

Address VirtualMemory::create_multicast(unsigned gpus, Bytes size, unsigned handle_types) {
  require(driver_.system().has_multicast, Status::NotSupported);
  require_granules(size);
  require(gpus != 0 && gpus <= driver_.gpu_count());
  const auto start = driver_.add_multicast(size, gpus);
  require(start.has_value(), Status::MemoryAllocation);
  return add_handle({*start, size}, handle_types);
}

Address VirtualMemory::add_handle(const Allocation& memory, unsigned handle_types) {
  const auto [known, is_new] = blocks_.try_emplace(memory.start, Block{memory, handle_types});
  ++known->second.handles;
  if (is_multicast(memory.start)) {
    driver_.set_hold(memory.start, true);
  } else if (!is_new) {
    driver_.release({memory, MemoryKind::Device});
  }
  return memory.start;
}

Address VirtualMemory::retain(Address pointer) {
  const Address handle = mapped_at(pointer).block;
  ++blocks_.at(handle).handles;
  return handle;
}

void VirtualMemory::release(Address handle) {
  --blocks_.at(block(handle).memory.start).handles;
  free_if_unused(handle);
}

const VirtualMemory::Block& VirtualMemory::block(Address handle) const {
  const auto known = blocks_.find(handle);
  require(known != blocks_.end() && known->second.handles != 0);
  return known->second;
}

void VirtualMemory::map(const Allocation& range, Address handle, Bytes offset) {
  require_granules(range.size);
  require(block(handle).memory.holds(handle + offset, range.size), Status::NotSupported);
  require(is_whole(offset) && is_whole(Bytes{range.start.value()}) &&
          reserved_.holds(range.start, range.size));
  const auto before_end = mapped_.lower_bound(range.end());
  require(before_end == mapped_.begin() ||
          !overlap(std::prev(before_end)->second.mapping.range, range));
  ++blocks_.at(handle).uses;
  driver_.map(
      mapped_.emplace(range.start, Mapped{{range, handle + offset}, handle}).first->second.mapping);
  driver_.perform(call::Other{});
}

void VirtualMemory::unmap(const Allocation& range) {
  for (const MappedRange& mapping : mappings_in(range)) {
    driver_.unmap(mapping.range.start);
    end_use(mapped_.extract(mapping.range.start).mapped().block);
  }
  driver_.perform(call::Other{});
}

std::vector<MappedRange> VirtualMemory::mappings_in(const Allocation& range) const {
  require(range.size != 0_B && range.size <= kReservedPointersSize &&
          is_reserved_pointer(range.start));
  std::vector<MappedRange> mappings;
  for (Address next = range.start; next < range.end(); next = mappings.back().range.end()) {
    const auto known = mapped_.find(next);
    require(known != mapped_.end() && known->second.mapping.range.end() <= range.end());
    mappings.push_back(known->second.mapping);
  }
  return mappings;
}

void VirtualMemory::set_users(Address start, GpuSet users) {
  auto& [mapping, block] = mapped_.at(start);
  mapping.users = users;
  driver_.map(mapping);
  if (!is_multicast(block)) {
    driver_.set_access(block, users);  // So that copies go straight between those GPUs.
  }
}

const VirtualMemory::Mapped& VirtualMemory::mapped_at(Address pointer) const {
  const auto after = mapped_.upper_bound(pointer);
  require(after != mapped_.begin() && std::prev(after)->second.mapping.range.holds(pointer, 1_B));
  return std::prev(after)->second;
}

Allocation VirtualMemory::part_of(Address multicast, Bytes offset, Bytes size) const {
  require_granules(size);
  require(is_multicast(multicast) && is_whole(offset) &&
          block(multicast).memory.holds(multicast + offset, size));
  return {multicast + offset, size};
}

void VirtualMemory::add_to_multicast(Address multicast, GpuId gpu) {
  const SharedObjects::Team team = driver_.team_of(part_of(multicast, 0_B, kGranule).start);
  require(!team.gpus[index_of(gpu)] && team.gpus.count() < team.size, Status::InvalidDevice);
  driver_.add_to_team(multicast, gpu);
}

void VirtualMemory::bind(Address multicast, Bytes offset, const Allocation& part) {
  const Allocation range = part_of(multicast, offset, part.size);
  const auto after = blocks_.upper_bound(part.start);
  require(is_gpu_address(part.start) && after != blocks_.begin());
  auto& [handle, block] = *std::prev(after);
  const GpuId gpu = allocated_on(part.start).value();
  require(block.memory.holds(part.start, part.size) && is_whole(part.start - handle) &&
          std::ranges::none_of(bindings_, [&](const Binding& other) {
            return other.gpu == gpu && overlap(other.range, range);
          }));
  require(driver_.team_of(multicast).gpus[index_of(gpu)], Status::InvalidDevice);
  ++block.uses;
  bindings_.push_back({multicast, range, gpu, handle});
  driver_.bind_multicast({range, gpu, part.start});
}

void VirtualMemory::unbind(Address multicast, GpuId gpu, Bytes offset, Bytes size) {
  const Allocation range = part_of(multicast, offset, size);
  unbind_if(
      [&](const Binding& binding) { return binding.gpu == gpu && overlap(binding.range, range); });
}

void VirtualMemory::unbind_if(const std::function<bool(const Binding&)>& is_meant) {
  const auto others_end =
      std::stable_partition(bindings_.begin(), bindings_.end(), std::not_fn(is_meant));
  const std::vector<Binding> meant(others_end, bindings_.end());
  bindings_.erase(others_end, bindings_.end());
  for (const Binding& binding : meant) {
    driver_.bind_multicast({binding.range, binding.gpu, std::nullopt});
    end_use(binding.block);
  }
}

void VirtualMemory::end_use(Address block) {
  --blocks_.at(block).uses;
  free_if_unused(block);
}

void VirtualMemory::free_if_unused(Address block) {
  if (const Block& known = blocks_.at(block); known.handles + known.uses != 0) {
    return;
  }
  const Allocation memory = blocks_.extract(block).mapped().memory;
  if (const auto gpu = allocated_on(block)) {
    // Copies that are pending know it by its address in the machine.
    allocations_.release_after(memory, streams_.ends_on(*gpu));
  } else {
    driver_.set_hold(block, false);
    unbind_from_ended_objects();
  }
}

void VirtualMemory::unbind_from_ended_objects() {
  unbind_if([&](const Binding& binding) { return !driver_.team_of(binding.object).is_held; });
}

}  // namespace weft::cuda
