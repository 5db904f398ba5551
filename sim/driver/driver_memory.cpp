// The driver's allocations and copies.
#include <fmt/format.h>

#include "sim/driver/driver.h"
#include "sim/isa/texture/texture.h"

namespace weft {
namespace {

/// What a copy moves is dense. Only whole pages of the store count, so that sparse data stay cheap.
void expect_dense(Machine& machine, const Strided& side, Bytes size) {
  for (Address page{round_up(side.start().value(), kHugePage.count())};
       is_gpu_address(side) && !side.has_gaps() && page + kHugePage <= side.start() + size;
       page = page + kHugePage) {
    prefer_huge_pages(machine.memory().run_around(page).bytes);
  }
}

}  // namespace

Address Driver::allocate(GpuId gpu, Bytes size) {
  const Address address = memory_.allocate(gpu, size);
  reserve_host_memory(size);
  perform(call::Allocate{gpu, size});
  return address;
}

std::span<std::byte> Driver::allocate_pinned(Bytes size) {
  reserve_host_memory(size);
  const call::MapHost map = memory_.allocate_pinned(size);
  perform(map);
  return {map.start.host_pointer(), map.size.count()};
}

std::span<std::byte> Driver::allocate_managed(Bytes size) {
  reserve_host_memory(size);
  if (memory_.managed() == nullptr) {
    const std::span<std::byte> bytes = memory_.add_managed().machines_bytes();
    perform(call::MapManaged{Address::of(bytes.data()), Bytes{bytes.size()}});
  }
  const Address address = memory_.allocate_managed(size);
  perform(call::AllocateManaged{memory_.managed()->name_of({address, size})});
  return {address.host_pointer(), size.count()};
}

void Driver::touch_on_host(std::span<const std::byte> managed) {
  const Address start = Address::of(managed.data());
  if (const auto known = memory_.find(start); known && known->kind == MemoryKind::Managed) {
    fault_on_host(
        std::array{HostTouches::Touch{memory_.managed()->name_of({start, Bytes{managed.size()}}),
                                      HostTouches::Touch::Kind::Write}});
  }
}

void Driver::pin(std::span<std::byte> bytes) { perform(memory_.pin(bytes)); }

void Driver::release(const KnownMemory& memory) {
  const Address start = memory.allocation.start;
  if (memory.kind == MemoryKind::Device) {
    perform(memory_.free_device(start) ? Call{call::Free{start}} : Call{call::Other{}});
  } else if (memory.kind == MemoryKind::Managed) {
    perform(memory_.free_managed(memory.allocation));
  } else {
    perform(call::UnmapHost{memory_.unpin(start)});
  }
}

void Driver::bind_multicast(const call::BindMulticast& binding) {
  if (binding.target) {
    multicast_bindings_.push_back(binding);
  } else {
    std::erase_if(multicast_bindings_, [&](const call::BindMulticast& other) {
      return other.gpu == binding.gpu && other.range.start == binding.range.start;
    });
  }
  perform(binding);
}

void Driver::release_all() {
  for (const call::BindMulticast& binding : std::exchange(multicast_bindings_, {})) {
    perform(call::BindMulticast{binding.range, binding.gpu, std::nullopt});
  }
  for (const KnownMemory& memory : memory_.all()) {
    release(memory);
  }
  memory_.drop_pinned_pages();
}

void Driver::for_each_piece(
    const Strided& to, const Strided& from, Bytes size,
    const std::function<void(const Strided&, const Strided&, Bytes)>& each) const {
  const auto room_at = [&](Address address) {
    const MappedRange* mapping = memory_.mapping_at(address);
    return mapping != nullptr ? mapping->range.end() - address : Bytes::never();
  };
  const auto behind = [&](const Strided& side) {
    const MappedRange* mapping = memory_.mapping_at(side.start());
    if (is_reserved_pointer(side.start()) &&
        (mapping == nullptr || is_multicast(mapping->target))) {
      throw InputError(fmt::format("no GPU's memory is mapped at {:#x}", side.start().value()));
    }
    return mapping != nullptr
               ? side.moved_to(mapping->target + (side.start() - mapping->range.start))
               : side;
  };
  if (to.reach(size) <= room_at(to.start()) && from.reach(size) <= room_at(from.start())) {
    each(behind(to), behind(from), size);
    return;
  }
  for (Bytes done; done < size;) {
    const Bytes run = std::min({size - done, to.run_at(done), from.run_at(done),
                                room_at(to.at(done)), room_at(from.at(done))});
    each(behind(to.at(done)), behind(from.at(done)), run);
    done += run;
  }
}

void Driver::copy(StreamId stream, const Strided& to, const Strided& from, Bytes size) {
  if (size == 0_B) {
    perform(call::Other{});
    return;
  }
  if (is_reserved_pointer(to.start()) || is_reserved_pointer(from.start())) {
    for_each_piece(to, from, size, std::bind_front(&Driver::copy, this, stream));
    return;
  }
  const bool to_pageable = check_copy_side(to, size);
  const bool from_pageable = check_copy_side(from, size);
  if (capture_ != nullptr) {
    const GpuId gpu = streams_.at(index_of(stream)).gpu;
    capture_->add(stream, kind_of_copy(gpu, to.start(), from.start()), gpu,
                  [=, this](StreamId queue) { copy(queue, to, from, size); });
    return;
  }
  CopyCommand copy{bring_within_reach(stream, to, size), bring_within_reach(stream, from, size),
                   size, to_pageable || from_pageable};
  const auto target = allocated_on(copy.to);
  const auto source = allocated_on(copy.from);
  if (!target && !source) {
    throw InputError("a copy needs GPU memory on at least one side");
  }
  copy.through_host = target && source && !memory_.is_open_to(*source, copy.to.start()) &&
                      !memory_.is_open_to(*target, copy.from.start());
  expect_dense(machine_, copy.to, size);
  expect_dense(machine_, copy.from, size);
  submit(stream, copy);
}

void Driver::fill(StreamId stream, const Strided& to, Bytes size, FillValue value) {
  if (is_reserved_pointer(to.start())) {
    for_each_piece(to, to, size, [&](const Strided& piece, const Strided& /*same*/, Bytes bytes) {
      fill(stream, piece, bytes, value);
    });
    return;
  }
  if (check_copy_side(to, size)) {
    throw InputError("pageable memory cannot be filled");
  }
  const Strided target = bring_within_reach(stream, to, size);
  // Nothing is read, but the source says whose copy engine does the work.
  const Strided source = is_gpu_address(target)
                             ? target
                             : target.moved_to(window_of(streams_.at(index_of(stream)).gpu));
  submit(stream, CopyCommand{.to = target, .from = source, .size = size, .fill = value});
}

void Driver::prefetch(StreamId stream, Address managed, Bytes size, Location to) {
  submit(stream, MigrateCommand{memory_.managed()->name_of({managed, size}), to});
}

void Driver::advise(const Allocation& managed, AdviceKind kind, Location place) {
  perform(call::Advise{memory_.managed()->name_of(managed).widened_to(kHostPage), kind, place});
}

std::vector<Advice> Driver::advice_for(const Allocation& managed) const {
  return machine_.memory().advice().values_in(memory_.managed()->name_of(managed));
}

void Driver::fault_on_host(std::span<const HostTouches::Touch> touches) {
  using Kind = HostTouches::Touch::Kind;
  using Cause = MigrateCommand::Cause;
  if (touches.empty()) {
    return;
  }
  if (!host_faults_) {
    host_faults_ = create_stream(GpuId{});
  }
  for (const auto& [range, kind] : touches) {
    const bool reads = kind == Kind::Unknown
                           ? machine_.memory().advice().at(range.start).is_read_mostly
                           : kind == Kind::Read;
    submit(*host_faults_,
           MigrateCommand{range, std::nullopt, reads ? Cause::HostReads : Cause::HostWrites}, true);
  }
  synchronize(*host_faults_);
}

void Driver::free_variables(const std::string& module) {
  for (unsigned index = 0; index < gpu_count(); ++index) {
    if (const auto placed = modules_.extract({GpuId{index}, module})) {
      release({{placed.mapped().start, {}}, MemoryKind::Device});
    }
  }
  if (const auto image = managed_images_.extract(module)) {
    release(*memory_.find(image.mapped()));
  }
}

std::shared_ptr<DeviceHeap> Driver::heap_for(KernelId kernel, const LaunchOptions& options) {
  const LoadedKernel& loaded = kernels_.at(index_of(kernel));
  if (!loaded.code->may_use_heap()) {
    return nullptr;
  }
  const GpuId gpu = loaded.gpu;
  const Bytes size = options.heap_size;
  if (!heaps_.contains(gpu)) {
    heaps_.emplace(gpu, std::make_shared<DeviceHeap>(Allocation{allocate(gpu, size), size}));
    common_->heaps.push_back(heaps_.at(gpu));
  }
  return heaps_.at(gpu);
}

void Driver::free_heap(GpuId gpu) {
  if (const auto heap = heaps_.extract(gpu)) {
    release({heap.mapped()->memory(), MemoryKind::Device});
  }
}

// Refusing now is kinder than being killed by the operating system halfway through.
void Driver::reserve_host_memory(Bytes size) {
  if (host_memory_left_ == Bytes::never()) {
    return;
  }
  if (size > host_memory_left_) {
    throw OutOfMemory(
        fmt::format("the simulated memories need another {}, but this computer has only {} left",
                    brief(size), brief(host_memory_left_)));
  }
  host_memory_left_ -= size;
}

std::uint32_t Driver::add_texture(GpuId gpu, const isa::Texture& texture) {
  return textures_[gpu].add(texture);
}

void Driver::remove_texture(GpuId gpu, std::uint32_t handle) { textures_.at(gpu).remove(handle); }

bool Driver::check_copy_side(const Strided& side, Bytes size) const {
  const auto known = memory_.find(side.start());
  const bool is_within = known && known->allocation.holds(side.start(), side.reach(size));
  if (!is_within && (is_gpu_address(side) || (known && known->kind != MemoryKind::Registered))) {
    throw InputError(fmt::format("a copy of {} bytes at {:#x} is not within one allocation",
                                 size.count(), side.start().value()));
  }
  return !is_within;
}

Strided Driver::bring_within_reach(StreamId stream, const Strided& side, Bytes size) {
  const auto known = memory_.find(side.start());
  if (!known || known->kind == MemoryKind::Registered) {
    const Address name = memory_.name_of_own(side.start());
    return name == side.start() ? side : side.moved_to(name);
  }
  if (known->kind != MemoryKind::Managed) {
    return side;
  }
  const ManagedArena* managed = memory_.managed();
  const GpuId gpu = streams_.at(index_of(stream)).gpu;
  const Allocation range = managed->name_of({side.start(), side.reach(size)});
  submit(stream, MigrateCommand{range, gpu}, true);
  return side.moved_to(AddressSpace::frame_at(gpu, range.start));
}

}  // namespace weft
