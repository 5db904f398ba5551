#include "sim/runtime/driver.h"

#include <fmt/format.h>

#include <cstdlib>

#include "sim/isa/live_grid.h"

namespace weft {

Driver::Driver(Machine& machine, CodeLibrary& library, Tap tap)
    : machine_(machine), library_(library), tap_(std::move(tap)), memory_(machine.info()) {}

Address Driver::allocate(GpuId gpu, Bytes size) {
  const Address address = memory_.allocate(gpu, size);
  perform(call::Allocate{gpu, size});
  return address;
}

std::span<std::byte> Driver::allocate_pinned(Bytes size) {
  const std::span<std::byte> buffer = memory_.allocate_pinned(size);
  perform(call::MapHost{buffer});
  return buffer;
}

KernelId Driver::load_kernel(GpuId gpu, std::string_view module, std::string_view name) {
  const unsigned architecture = device(gpu).architecture;
  const auto code = library_.kernel(module, architecture, name);
  const auto& banks = code->listing().constant_banks;
  const bool has_variables =
      library_.listing(module, architecture).data.size != 0 &&
      (banks.contains(isa::kVariableBank) || banks.contains(isa::kAddressBank));
  kernels_.push_back(
      {gpu, code, has_variables ? std::optional{place_module(gpu, module)} : std::nullopt});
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
  submit(stream, LaunchCommand{std::make_shared<isa::LiveGrid>(
                     loaded.code, shape, arguments, memory_.view_from(loaded.gpu), machine_.watch(),
                     context_of(loaded))});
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

Allocation Driver::variable(GpuId gpu, std::string_view module, std::string_view name) {
  const isa::Variable& found =
      library_.listing(module, device(gpu).architecture).data.variable(name);
  return {place_module(gpu, module) + Bytes{found.offset}, Bytes{found.size}};
}

Address Driver::place_module(GpuId gpu, std::string_view module) {
  const std::pair key{gpu, std::string(module)};
  if (!modules_.contains(key)) {
    const isa::ModuleData& data = library_.listing(module, device(gpu).architecture).data;
    const Address base = allocate(gpu, Bytes{data.size});
    machine_.store(gpu).write(base, data.placed_at(base));
    modules_[key] = base;
  }
  return modules_.at(key);
}

isa::LaunchContext Driver::context_of(const LoadedKernel& kernel) {
  const DeviceInfo& info = device(kernel.gpu);
  const auto read = [&machine = machine_](Address address, std::span<std::byte> bytes) {
    if (const auto owner = owner_of(address)) {
      machine.store(*owner).read(address, bytes);
    } else {
      std::copy_n(address.host_pointer(), bytes.size(), bytes.begin());
    }
  };
  return {.sms = info.sms,
          .warps_per_sm = info.limits.capacity.warps,
          .clock = info.clock,
          .grid_id = ++launches_,
          .module = kernel.module,
          .read = read,
          .print = print_ ? print_ : [](std::string_view text) { fmt::print("{}", text); }};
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

bool Driver::check_copy_side(Address address, Bytes size) const {
  const bool is_allocated = memory_.holds(address, size);
  if (owner_of(address) && !is_allocated) {
    throw InputError(fmt::format("a copy of {} bytes at {:#x} is not within one allocation",
                                 size.count(), address.value()));
  }
  return !is_allocated;
}

}  // namespace weft
