#include "sim/runtime/driver.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "sim/isa/live_grid.h"

namespace weft {

Driver::Driver(Machine& machine, CodeLibrary& library, Tap tap)
    : machine_(machine), library_(library), tap_(std::move(tap)) {
  for (unsigned index = 0; index < machine.gpu_count(); ++index) {
    memories_.emplace_back(GpuId{index}, machine.device(GpuId{index}).memory);
  }
}

Address Driver::allocate(GpuId gpu, Bytes size) {
  AllocationMap& memory = memories_.at(index_of(gpu));
  const auto address = memory.allocate(size);
  if (!address) {
    throw OutOfMemory(gpu, size, memory.capacity() - memory.used(), memory.capacity());
  }
  reserve_host_memory(size);
  perform(call::Allocate{gpu, size});
  return *address;
}

std::span<std::byte> Driver::allocate_pinned(Bytes size) {
  reserve_host_memory(size);
  // NOLINTNEXTLINE(cppcoreguidelines-no-malloc): unlike new, it leaves large blocks untouched.
  auto* bytes = static_cast<std::byte*>(std::calloc(size.count() + 1, 1));
  if (bytes == nullptr) {
    throw std::bad_alloc();
  }
  pinned_[Address::of(bytes)] = {{bytes, {}}, size};
  perform(call::Other{});
  return {bytes, size.count()};
}

KernelId Driver::load_kernel(GpuId gpu, std::string_view module, std::string_view name) {
  kernels_.push_back({gpu, library_.kernel(module, device(gpu).architecture, name)});
  perform(call::Other{});
  return static_cast<KernelId>(kernels_.size() - 1);
}

unsigned Driver::blocks_per_sm(KernelId kernel, const isa::LaunchShape& shape) {
  const LoadedKernel& loaded = kernels_.at(index_of(kernel));
  const DeviceInfo& info = device(loaded.gpu);
  info.check_launch(loaded.code->listing(), shape);
  perform(call::Other{});
  return info.limits.blocks_per_sm(info.limits.need_of(loaded.code->listing(), shape));
}

StreamId Driver::create_stream(GpuId gpu) {
  streams_.push_back({gpu});
  perform(call::CreateQueue{gpu});
  return static_cast<StreamId>(streams_.size() - 1);
}

EventId Driver::create_event(GpuId gpu) {
  events_.push_back({gpu, {}});
  perform(call::Other{});
  return static_cast<EventId>(events_.size() - 1);
}

void Driver::copy(StreamId stream, Address to, Address from, Bytes size) {
  if (!owner_of(to) && !owner_of(from)) {
    throw InputError("a copy needs GPU memory on at least one side");
  }
  if (size == 0_B) {
    perform(call::Other{});
    return;
  }
  const bool to_pageable = check_copy_side(to, size);
  const bool from_pageable = check_copy_side(from, size);
  submit(stream, CopyCommand{to, from, size, to_pageable || from_pageable});
}

void Driver::launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                    std::span<const ArgumentBytes> arguments) {
  const LoadedKernel& loaded = kernels_.at(index_of(kernel));
  require_same_gpu(stream, loaded.gpu, "kernel");
  device(loaded.gpu).check_launch(loaded.code->listing(), shape);
  submit(stream, LaunchCommand{std::make_shared<isa::LiveGrid>(loaded.code, shape, arguments,
                                                               memories_[index_of(loaded.gpu)])});
}

void Driver::record(StreamId stream, EventId event) {
  Event& recorded = events_.at(index_of(event));
  require_same_gpu(stream, recorded.gpu, "event");
  recorded.recorded = submit(stream, RecordCommand{});
}

void Driver::wait(StreamId stream, EventId event) {
  // As in CUDA, an event that was never recorded holds nothing up.
  if (const auto position = events_.at(index_of(event)).recorded) {
    submit(stream, WaitCommand{*position});
  } else {
    perform(call::Other{});
  }
}

void Driver::synchronize(StreamId stream) {
  perform(call::Synchronize{{stream, streams_.at(index_of(stream)).submitted}});
}

Time Driver::elapsed(EventId from, EventId to) {
  perform(call::Other{});
  const auto time_of = [&](EventId event) {
    const auto position = events_.at(index_of(event)).recorded;
    const auto time = position ? machine_.recorded_time(*position) : std::nullopt;
    if (!time) {
      throw InputError("an event has no time until it has been recorded and reached");
    }
    return *time;
  };
  return time_of(to) - time_of(from);
}

void Driver::begin_run() { perform(call::BeginRun{}); }

void Driver::FreeBytes::operator()(std::byte* bytes) const {
  std::free(bytes);  // NOLINT(cppcoreguidelines-no-malloc)
}

void Driver::perform(Call call) {
  if (tap_) {
    tap_(call);
  }
  machine_.perform(call);
}

QueuePosition Driver::submit(StreamId stream, Command command) {
  const QueuePosition position{stream, ++streams_.at(index_of(stream)).submitted};
  perform(call::Submit{stream, std::move(command)});
  return position;
}

void Driver::require_same_gpu(StreamId stream, GpuId gpu, std::string_view what) const {
  if (const GpuId own = streams_.at(index_of(stream)).gpu; own != gpu) {
    throw InputError(fmt::format("the {} belongs to GPU {}, but the stream to GPU {}", what,
                                 index_of(gpu), index_of(own)));
  }
}

// Refusing now is kinder than being killed by the operating system halfway through.
void Driver::reserve_host_memory(Bytes size) {
  const Bytes installed = Bytes{static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))} *
                          static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES));
  host_memory_used_ += size;
  if (host_memory_used_ > installed) {
    throw OutOfMemory(fmt::format("the simulated memories need over {}, but this computer has {}",
                                  brief(host_memory_used_), brief(installed)));
  }
}

bool Driver::check_copy_side(Address address, Bytes size) const {
  if (const auto gpu = owner_of(address)) {
    if (index_of(*gpu) >= memories_.size() || !memories_[index_of(*gpu)].holds(address, size)) {
      throw InputError(fmt::format("a copy of {} bytes at {:#x} is not within one allocation",
                                   size.count(), address.value()));
    }
    return false;
  }
  const auto after = pinned_.upper_bound(address);
  return after == pinned_.begin() ||
         !Allocation{std::prev(after)->first, std::prev(after)->second.size}.holds(address, size);
}

}  // namespace weft
