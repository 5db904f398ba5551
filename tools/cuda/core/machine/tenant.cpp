#include "tools/cuda/core/machine/tenant.h"

#include <fmt/format.h>

namespace weft::cuda {

Tenant::Tenant(HeldMachine& held, pid_t process, HostProcess& host, DistantProcess* distant)
    : held_(held),
      process_(process),
      own_library_(distant != nullptr ? std::make_unique<CodeLibrary>(Path{}) : nullptr),
      own_driver_(distant != nullptr
                      ? std::make_unique<Driver>(held.first_driver(), *own_library_, *distant)
                      : nullptr),
      library_(own_library_ ? *own_library_ : held.first_library()),
      driver_(own_driver_ ? *own_driver_ : held.first_driver()) {
  driver_.run_callbacks_with([&held, &host](CallbackId function) {
    const CallbackState state = host.run_callback(function);
    held.clock().count_as_shown(state.shown_until);
    return state.has_ended;
  });
  driver_.print_to([&host](std::string_view text) { host.print(text); });
  driver_.watch_host_pages_with([&host](const HostPagesNote& note) { host.note_pages(note); });
  for (unsigned from = 0; from < driver_.gpu_count(); ++from) {
    for (unsigned to = 0; to < driver_.gpu_count(); ++to) {
      driver_.enable_peer(GpuId{from}, GpuId{to}, from == to);
    }
  }
}

isa::Listing Tenant::load_code(std::string_view module, unsigned architecture,
                               std::vector<std::byte> cubin) {
  const std::shared_ptr<CubinModule> code = held_.module_of(std::move(cubin));
  library_.add(module, architecture, modules_[{std::string{module}, architecture}] = code);
  return code->cubin().outline();
}

unsigned Tenant::barriers_of(std::string_view module, unsigned architecture,
                             std::string_view kernel) {
  return modules_.at({std::string{module}, architecture})->cubin().barriers_of(kernel);
}

void Tenant::launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                    const std::vector<std::vector<std::byte>>& arguments,
                    const LaunchOptions& options) {
  driver_.launch(stream, kernel, shape,
                 std::vector<ArgumentBytes>(arguments.begin(), arguments.end()), options);
}

std::optional<Tenant::HeapUse> Tenant::heap_of(GpuId gpu) const {
  const DeviceHeap* const heap = driver_.heap_of(gpu);
  return heap != nullptr ? std::optional{HeapUse{heap->memory(), heap->requests()}} : std::nullopt;
}

Address Tenant::allocate(MemoryKind kind, GpuId gpu, Bytes size) {
  held_.free_inherited_memory();
  if (kind == MemoryKind::Device) {
    return driver_.allocate(gpu, size);
  }
  return Address::of(
      (kind == MemoryKind::Managed ? driver_.allocate_managed(size) : driver_.allocate_pinned(size))
          .data());
}

std::optional<Allocation> Tenant::open_offer(ShareId name) {
  const auto memory = held_.shared().memory(name);
  if (memory && !is_multicast(memory->start)) {
    driver_.hold(memory->start);
  }
  return memory;
}

Bytes Tenant::unused_on(GpuId gpu) {
  held_.free_inherited_memory();
  const AllocationMap& memory = driver_.memory().memory_of(gpu);
  const Bytes unallocated = memory.capacity() - memory.used();
  return unallocated - std::min(unallocated, held_.machine().managed_bytes_on(gpu));
}

std::optional<MappedRange> Tenant::mapping_at(Address address) const {
  const MappedRange* const mapping = driver_.memory().mapping_at(address);
  return mapping != nullptr ? std::optional{*mapping} : std::nullopt;
}

Time Tenant::sleep_until(Time end) {
  if (end <= driver_.now()) {
    return {};
  }
  held_.clock().count_as_shown(end);
  held_.sleep_budget().begin_sleep(duration_of(end - driver_.now()));
  held_.standstills().note_sleep(true);
  try {
    driver_.perform(call::Sleep{end - driver_.now()});
  } catch (const ProcessGone&) {
    held_.standstills().note_sleep(false);
    throw;
  }
  held_.standstills().note_sleep(false);
  if (driver_.now() < end) {
    held_.clock().take_back_to(driver_.now());
  }
  return std::max(end - driver_.now(), Time{});
}

Time Tenant::begin_sleep(clocks::Duration length) {
  held_.processes().expect_waking(process_, driver_.now() + time_of(length),
                                  duration_of(time_of(length)));
  return driver_.now();
}

bool Tenant::run_for_wait(bool is_first) {
  if (is_first) {
    held_.sleep_budget().begin_sleep({});
  }
  driver_.perform(call::Idle{});
  held_.clock().follow(driver_.now());
  return held_.standstills().skips_standstill();
}

void Tenant::run_in_silence() {
  driver_.perform(call::Idle{});
  held_.clock().count_as_shown(driver_.now());
}

void Tenant::mark(std::string_view range, bool opens) {
  driver_.perform(call::Mark{driver_.range_named(range), opens});
}

std::string Tenant::unfinished_work() {
  const std::vector<StreamId>& queues = driver_.own_streams();
  if (std::ranges::all_of(queues, [&](StreamId queue) { return held_.has_no_work(queue); })) {
    return {};
  }
  const std::string kernels = held_.pending().names(queues);
  return fmt::format("ended without waiting for all its work{}{}", kernels.empty() ? "" : ": ",
                     kernels);
}

// An H200 ended a kernel of 1 ms after its program had exited, but not one of 30 ms. The limit on
// instructions keeps a large kernel that never ends from holding up the exit.
void Tenant::run_on_after_exit() {
  constexpr std::uint64_t kMostInstructions = 5'000'000;
  // Without timing, nothing but an instruction passes time.
  constexpr unsigned kMostSteps = 10'000;
  const Time end = driver_.now() + 10_ms;
  const std::uint64_t last_instruction = held_.warp_instructions() + kMostInstructions;
  for (unsigned step = 0; step < kMostSteps && driver_.now() < end &&
                          held_.warp_instructions() < last_instruction && !is_idle();
       ++step) {
    driver_.perform(call::Idle{});
  }
}

Tenant::Energy Tenant::energy() const {
  const Activity activity = driver_.activity();
  Energy energy{activity.duration};
  for (std::size_t gpu = 0; gpu < activity.gpus.size(); ++gpu) {
    energy.joules.at(gpu % driver_.gpu_count()) +=
        activity.gpus[gpu].joules();  // Unified GPUs are one.
  }
  return energy;
}

bool Tenant::is_idle() const {
  return std::ranges::all_of(driver_.own_streams(), [&](StreamId queue) {
    return held_.machine().has_reached(driver_.end_of(queue));
  });
}

}  // namespace weft::cuda
