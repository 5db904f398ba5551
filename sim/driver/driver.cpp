#include "sim/driver/driver.h"

#include <fmt/format.h>
#include <unistd.h>

#include "sim/isa/architecture.h"
#include "sim/isa/executor/live_grid.h"
#include "sim/memory/host_bytes.h"

namespace weft {

Driver::Driver(Machine& machine, CodeLibrary& library)
    : machine_(machine),
      library_(library),
      memory_(machine.info()),
      host_memory_left_(Bytes{static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE))} *
                        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES))),
      common_(std::make_shared<Common>()) {}

Driver::Driver(const Driver& sibling, CodeLibrary& library, DistantProcess& process)
    : machine_(sibling.machine_),
      library_(library),
      memory_(sibling.memory_, process),
      host_memory_left_(sibling.host_memory_left_),
      common_(sibling.common_) {}

KernelId Driver::load_kernel(GpuId gpu, std::string_view module, std::string_view name) {
  const unsigned architecture = device(gpu).architecture;
  const auto code = library_.kernel(module, architecture, name);
  const auto& banks = code->listing().constant_banks;
  const bool has_variables =
      library_.listing(module, architecture).data.size != 0 &&
      (banks.contains(isa::kVariableBank) || banks.contains(isa::kAddressBank));
  perform(call::Other{});
  kernels_.push_back(
      {gpu, code, has_variables ? std::optional{place_module(gpu, module)} : std::nullopt});
  return static_cast<KernelId>(kernels_.size() - 1);
}

unsigned Driver::blocks_per_sm(KernelId kernel, const isa::LaunchShape& shape) {
  const LoadedKernel& loaded = kernels_.at(index_of(kernel));
  const DeviceInfo& info = device(loaded.gpu);
  info.check_launch(loaded.code->listing(), shape);
  perform(call::Other{});
  return info.limits.blocks_per_sm(info.limits.need_of(loaded.code->listing(), shape));
}

// The machine makes the queue as the call ends, and other processes may make some meanwhile.
StreamId Driver::create_stream(GpuId gpu) {
  perform(call::CreateQueue{gpu});
  streams_.push_back({gpu});
  return *changed_streams_
              .insert(own_streams_.emplace_back(static_cast<StreamId>(streams_.size() - 1)))
              .first;
}

EventId Driver::create_event(GpuId gpu) {
  events_.push_back({gpu, {}});
  perform(call::Other{});
  return static_cast<EventId>(events_.size() - 1);
}

EventId Driver::create_untimed_event(GpuId gpu) {
  const EventId event = create_event(gpu);
  events_.back().is_timed = false;
  return event;
}

void Driver::launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                    std::span<const ArgumentBytes> arguments, const LaunchOptions& options) {
  const LoadedKernel& loaded = kernels_.at(index_of(kernel));
  require_same_gpu(stream, loaded.gpu, "kernel");
  device(loaded.gpu).check_launch(loaded.code->listing(), shape);
  if (capture_ != nullptr) {
    std::vector<std::vector<std::byte>> kept;
    for (const ArgumentBytes argument : arguments) {
      kept.emplace_back(argument.begin(), argument.end());
    }
    capture_->add(stream, GraphNode::Kind::OnSms, loaded.gpu, [=, this](StreamId queue) {
      launch(queue, kernel, shape, std::vector<ArgumentBytes>(kept.begin(), kept.end()), options);
    });
    return;
  }
  isa::LaunchContext context = context_of(loaded);
  context.stack_limit = options.stack_limit;
  context.grid_workspace = options.is_cooperative ? grid_workspace(stream) : Address{};
  context.heap = heap_for(kernel, options);
  context.on_stray =
      std::bind_front(checks::note_stray, std::ref(common_->strays),
                      checks::Launch{loaded.code.get(), shape.block, context.grid_id});
  context.textures = textures_[loaded.gpu].snapshot();
  context.on_texture_note =
      std::bind_front(checks::note_texture_use, std::ref(common_->texture_notes),
                      checks::Launch{loaded.code.get(), shape.block, context.grid_id});
  const GridId grid = program_.grids().add(
      std::make_shared<isa::LiveGrid>(loaded.code, shape, arguments, memory_.view_from(loaded.gpu),
                                      machine_.watch(), std::move(context)));
  submit(stream, LaunchCommand{grid, options.priority, options.starts_early, options.collective});
}

void Driver::record(StreamId stream, EventId event) {
  Event& recorded = events_.at(index_of(event));
  require_same_gpu(stream, recorded.gpu, "event");
  if (capture_ != nullptr) {
    capture_->record(stream, event);
    return;
  }
  recorded.recorded = submit(stream, RecordCommand{.is_timed = recorded.is_timed});
}

void Driver::wait(StreamId stream, EventId event) {
  if (capture_ != nullptr) {
    capture_->wait(stream, event);
    return;
  }
  // As in CUDA, an event that was never recorded holds nothing up.
  if (const auto position = events_.at(index_of(event)).recorded) {
    submit(stream, WaitCommand{*position});
  } else {
    perform(call::Other{});
  }
}

void Driver::synchronize(StreamId stream) {
  if (capture_ != nullptr) {
    throw InputError("the host cannot wait within a capture, in which nothing runs");
  }
  synchronize(end_of(stream));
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

Activity Driver::activity() const {
  Activity activity = machine_.activity();
  std::ranges::move(common_->strays.findings(), std::back_inserter(activity.findings));
  std::ranges::move(common_->texture_notes.findings(), std::back_inserter(activity.findings));
  std::uint64_t requests = 0;
  for (const auto& heap : common_->heaps) {
    requests += heap->requests();
  }
  if (requests != 0) {
    activity.findings.push_back(
        {"untimed-malloc",
         fmt::format("kernels called malloc {} time(s), which takes no simulated time; on an H200 "
                     "a call took 7 us alone, and far longer beside others",
                     requests)});
  }
  return activity;
}

Allocation Driver::variable(GpuId gpu, std::string_view module, std::string_view name) {
  const isa::Variable& found =
      library_.listing(module, device(gpu).architecture).data.variable(name);
  return {place_module(gpu, module).address_of(found.offset), Bytes{found.size}};
}

void Driver::unload_modules(GpuId gpu) {
  free_heap(gpu);
  std::erase_if(modules_, [&](const auto& module) {
    if (module.first.first == gpu) {
      release({{module.second.start, {}}, MemoryKind::Device});
    }
    return module.first.first == gpu;
  });
}

const isa::ModulePlace& Driver::place_module(GpuId gpu, std::string_view module) {
  const std::pair key{gpu, std::string(module)};
  if (const auto placed = modules_.find(key); placed != modules_.end()) {
    return placed->second;
  }
  const isa::ModuleData& data = library_.listing(module, device(gpu).architecture).data;
  isa::ModulePlace place{allocate(gpu, Bytes{data.size})};
  std::ranges::copy_if(data.variables, std::back_inserter(place.managed), [](const auto& variable) {
    return variable.kind == isa::Variable::Kind::Managed;
  });
  const bool places_managed = !place.managed.empty() && !managed_images_.contains(module);
  if (places_managed) {
    managed_images_.emplace(module, Address::of(allocate_managed(Bytes{data.size}).data()));
  }
  place.managed_start = place.managed.empty() ? Address{} : managed_images_.at(key.second);
  const std::vector<std::byte> image = data.placed_at(place);
  machine_.memory().store_of(place.start).clear(place.start, Bytes{data.size});
  machine_.memory().store_of(place.start).write(place.start, image);
  if (places_managed) {
    std::memset(place.managed_start.host_pointer(), 0, data.size);
    std::ranges::copy(image, place.managed_start.host_pointer());
  }
  return modules_.emplace(key, std::move(place)).first->second;
}

// The barrier leaves it ready for its next use, and a stream runs one kernel at a time.
Address Driver::grid_workspace(StreamId id) {
  Stream& stream = streams_.at(index_of(id));
  if (!stream.grid_workspace) {
    constexpr Bytes kWorkspaceSize = 8_B;
    stream.grid_workspace = allocate(stream.gpu, kWorkspaceSize);
    machine_.memory()
        .store_of(*stream.grid_workspace)
        .clear(*stream.grid_workspace, kWorkspaceSize);
  }
  return *stream.grid_workspace;
}

isa::LaunchContext Driver::context_of(const LoadedKernel& kernel) {
  const DeviceInfo& info = device(kernel.gpu);
  const auto read = [this](Address address, std::span<std::byte> bytes) {
    const auto known = memory_.find(address);
    if (const MappedRange* mapping = memory_.mapping_at(address)) {
      address = mapping->target + (address - mapping->range.start);
    }
    if (!known || known->kind == MemoryKind::Attached || is_multicast(address)) {
      std::ranges::fill(bytes, std::byte{});  // A stray read, or one that would take time.
    } else if (is_gpu_address(address)) {
      machine_.memory().store_of(address).read(address, bytes);
    } else {
      read_from_host(known->kind == MemoryKind::Registered ? memory_.name_of_own(address) : address,
                     bytes);
    }
  };
  return {.sms = info.sms,
          .warps_per_sm = info.limits.capacity.warps,
          .clock = info.clock,
          .grid_id = ++common_->launches,
          .module = kernel.module,
          .read = read,
          .print = print_ ? print_ : [](std::string_view text) { fmt::print("{}", text); }};
}

QueuePosition Driver::submit(StreamId stream, const Command& command, bool is_implied) {
  if (capture_ != nullptr) {
    throw InputError("a capture takes only copies, launches, records and waits");
  }
  const QueuePosition position{stream, ++streams_.at(index_of(stream)).submitted};
  changed_streams_.insert(stream);
  const GraphRole role = is_implied ? GraphRole::None : role_;
  perform(call::Submit{stream, command, is_implied || role != GraphRole::None, role});
  return position;
}

void Driver::require_same_gpu(StreamId stream, GpuId gpu, std::string_view what) const {
  if (const GpuId own = streams_.at(index_of(stream)).gpu; own != gpu) {
    throw InputError(fmt::format("the {} belongs to GPU {}, but the stream to GPU {}", what,
                                 index_of(gpu), index_of(own)));
  }
}

}  // namespace weft
