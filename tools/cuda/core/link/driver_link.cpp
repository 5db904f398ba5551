#include "tools/cuda/core/link/driver_link.h"

namespace weft::cuda {

DriverLink::DriverLink(SystemInfo system, Answers answers, HeldMachine* held, HolderLine* line)
    : system_(std::move(system)), answers_(std::move(answers)), line_(line) {
  HostProcess& own = *this;
  if (held != nullptr) {
    tenant_ = std::make_unique<Tenant>(*held, ::getpid(), own, nullptr);
  } else {
    line_->serve(own);
  }
}

template <auto Method>
auto DriverLink::reach(Turns::Purpose purpose, auto&&... arguments) const ->
    typename ServiceFor<Method>::ResultType {
  using Called = ServiceFor<Method>;
  using Result = typename Called::ResultType;
  if (tenant_) {
    const auto work = [&] {
      return Called::call(*tenant_, std::forward<decltype(arguments)>(arguments)...);
    };
    return purpose == Turns::Purpose::Call ? tenant_->held().run(work) : work();
  }
  Packet packed;
  Called::put_arguments(packed, arguments...);
  Packet result = line_->call({Called::number, purpose, !is_watching_}, packed);
  if constexpr (!std::is_void_v<Result>) {
    return result.take<Result>();
  }
}

void DriverLink::show_time() {
  if (tenant_) {
    tenant_->held().clock().follow(now());
    tenant_->held().standstills().note_call();
  } else {
    clocks::advance({});  // The holder has moved the clock, but knows nothing of these sleepers.
  }
}

void DriverLink::refresh() { static_cast<void>(ask<&Machine::now>()); }

bool DriverLink::has_reached(QueuePosition position) const {
  const News::Queue* const own = tenant_ ? nullptr : line_->queue(position.queue);
  return own != nullptr ? own->finished >= position.commands : ask<&Machine::has_reached>(position);
}

QueuePosition DriverLink::end_of(StreamId stream) const {
  return tenant_ ? tenant_->driver().end_of(stream)
                 : QueuePosition{stream, line_->queue(stream)->submitted};
}

bool DriverLink::has_pending_work() {
  while (!work_ends_.empty() && has_reached(work_ends_.begin()->second)) {
    work_ends_.erase(work_ends_.begin());
  }
  return !work_ends_.empty();
}

std::set<StreamId>& DriverLink::perhaps_busy() {
  perhaps_busy_.merge(tenant_ ? tenant_->driver().take_changed_streams()
                              : line_->take_changed_queues());
  return perhaps_busy_;
}

std::vector<StreamId> DriverLink::busy_queues() {
  std::erase_if(perhaps_busy(), [&](StreamId queue) { return has_reached(end_of(queue)); });
  return {perhaps_busy_.begin(), perhaps_busy_.end()};
}

bool DriverLink::are_all_idle() {
  std::set<StreamId>& queues = perhaps_busy();
  while (!queues.empty() && has_reached(end_of(*queues.begin()))) {
    queues.erase(queues.begin());
  }
  return queues.empty();
}

bool DriverLink::shares_memory() const {
  return tenant_ ? tenant_->held().standstills().shares_memory() : line_->news().shares_memory;
}

Location DriverLink::home_of(Address address) const {
  const auto mapping = is_reserved_pointer(address) ? mapping_at(address) : std::nullopt;
  return allocated_on(mapping ? mapping->target : address);
}

Allocation DriverLink::managed_arena() const {
  if (!tenant_) {
    return line_->news().managed;
  }
  const ManagedArena* const arena = tenant_->driver().memory().managed();
  return arena != nullptr ? arena->extent() : Allocation{};
}

void DriverLink::note_pages(const HostPagesNote& note) {
  if (!touches_) {
    touches_.emplace(managed_arena(), tenant_
                                          ? tenant_->driver().memory().managed()->machines_bytes()
                                          : line_->second_view_from(managed_arena().start));
  }
  touches_->watch(note);
}

void DriverLink::settle_host_touches() {
  if (const auto touched = touches_ ? touches_->take() : std::vector<HostTouches::Touch>{};
      !touched.empty()) {
    order<&Driver::fault_on_host>(touched);
  }
}

void DriverLink::excuse_page_faults() {
  if (touches_) {
    touches_->excuse_own_faults();
  }
}

isa::Listing DriverLink::load_code(std::string_view module, unsigned architecture,
                                   std::vector<std::byte> cubin) {
  return ask<&Tenant::load_code>(module, architecture, std::move(cubin));
}

ShareId DriverLink::offer(const Allocation& memory) { return order<&SharedObjects::offer>(memory); }

// The rest only pass on.

std::optional<Time> DriverLink::recorded_time(QueuePosition position) const {
  return ask<&Machine::recorded_time>(position);
}

StreamId DriverLink::create_stream(GpuId gpu) { return order<&Driver::create_stream>(gpu); }

void DriverLink::perform(const Call& call) { order<&Driver::perform>(call); }

QueuePosition DriverLink::submit(StreamId stream, const Command& command, bool is_implied) {
  return order<&Driver::submit>(stream, command, is_implied);
}

std::vector<StreamId> DriverLink::queues_for(std::span<const GraphPlan::Lane> lanes,
                                             StreamId stream) {
  return order<&Driver::queues_for>(lanes, stream);
}

void DriverLink::take_role(GraphRole role) { ask<&Driver::take_role>(role); }

void DriverLink::mark(std::string_view range, bool opens) { order<&Tenant::mark>(range, opens); }

unsigned DriverLink::barriers_of(std::string_view module, unsigned architecture,
                                 std::string_view kernel) {
  return ask<&Tenant::barriers_of>(module, architecture, kernel);
}

KernelId DriverLink::load_kernel(GpuId gpu, std::string_view module, std::string_view name) {
  return order<&Driver::load_kernel>(gpu, module, name);
}

Allocation DriverLink::variable(GpuId gpu, std::string_view module, std::string_view name) {
  return order<&Driver::variable>(gpu, module, name);
}

void DriverLink::free_variables(const std::string& module) {
  order<&Driver::free_variables>(module);
}

void DriverLink::unload_modules(GpuId gpu) { order<&Driver::unload_modules>(gpu); }

void DriverLink::launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                        const std::vector<std::vector<std::byte>>& arguments,
                        const LaunchOptions& options) {
  if (touches_) {
    touches_->withdraw_excuses();
    settle_host_touches();
  }
  order<&Tenant::launch>(stream, kernel, shape, arguments, options);
  work_ends_[stream] = end_of(stream);
}

void DriverLink::prepare_heap(KernelId kernel, const LaunchOptions& options) {
  order<&Tenant::prepare_heap>(kernel, options);
}

std::optional<Tenant::HeapUse> DriverLink::heap_of(GpuId gpu) const {
  return ask<&Tenant::heap_of>(gpu);
}

void DriverLink::free_heap(GpuId gpu) { order<&Driver::free_heap>(gpu); }

std::uint32_t DriverLink::add_texture(GpuId gpu, const isa::Texture& texture) {
  return ask<&Driver::add_texture>(gpu, texture);
}

void DriverLink::remove_texture(GpuId gpu, std::uint32_t handle) {
  ask<&Driver::remove_texture>(gpu, handle);
}

Address DriverLink::allocate(MemoryKind kind, GpuId gpu, Bytes size) {
  return order<&Tenant::allocate>(kind, gpu, size);
}

void DriverLink::pin(const Allocation& pages) { order<&Tenant::pin>(pages); }

void DriverLink::release(const KnownMemory& memory) { order<&Driver::release>(memory); }

std::optional<KnownMemory> DriverLink::find(Address address) const {
  return ask<&AllocationTable::find>(address);
}

bool DriverLink::overlaps_pinned(Allocation bytes) const {
  return ask<&AllocationTable::overlaps_pinned>(bytes);
}

Bytes DriverLink::unused_on(GpuId gpu) { return order<&Tenant::unused_on>(gpu); }

void DriverLink::enable_peer(GpuId from, GpuId to, bool is_enabled) {
  ask<&Driver::enable_peer>(from, to, is_enabled);
}

bool DriverLink::is_peer_enabled(GpuId from, GpuId to) const {
  return ask<&AllocationTable::is_peer_enabled>(from, to);
}

void DriverLink::set_access(Address start, GpuSet peers) { ask<&Driver::set_access>(start, peers); }

void DriverLink::map(const MappedRange& mapping) { ask<&Driver::map>(mapping); }

void DriverLink::unmap(Address start) { ask<&Driver::unmap>(start); }

std::optional<MappedRange> DriverLink::mapping_at(Address address) const {
  return ask<&Tenant::mapping_at>(address);
}

void DriverLink::copy(StreamId stream, const Strided& to, const Strided& from, Bytes size) {
  order<&Driver::copy>(stream, to, from, size);
  work_ends_[stream] = end_of(stream);
}

void DriverLink::fill(StreamId stream, const Strided& to, Bytes size, FillValue value) {
  order<&Driver::fill>(stream, to, size, value);
  work_ends_[stream] = end_of(stream);
}

void DriverLink::prefetch(StreamId stream, Address managed, Bytes size, Location to) {
  order<&Driver::prefetch>(stream, managed, size, to);
  work_ends_[stream] = end_of(stream);
}

void DriverLink::advise(const Allocation& managed, AdviceKind kind, Location place) {
  order<&Driver::advise>(managed, kind, place);
}

std::vector<Advice> DriverLink::advice_for(const Allocation& managed) const {
  return ask<&Driver::advice_for>(managed);
}

std::optional<Allocation> DriverLink::open_offer(ShareId name) {
  return order<&Tenant::open_offer>(name);
}

ShareId DriverLink::add_event() { return order<&SharedObjects::add_event>(); }

bool DriverLink::has_event(ShareId name) const { return ask<&SharedObjects::has_event>(name); }

void DriverLink::record(ShareId event, QueuePosition position) {
  order<&SharedObjects::record>(event, position);
}

std::optional<QueuePosition> DriverLink::recorded(ShareId event) const {
  return order<&SharedObjects::recorded>(event);
}

std::optional<Address> DriverLink::add_multicast(Bytes size, unsigned gpus) {
  return order<&SharedObjects::add_multicast>(size, gpus);
}

SharedObjects::Team DriverLink::team_of(Address multicast) const {
  return ask<&SharedObjects::team_of>(multicast);
}

void DriverLink::add_to_team(Address multicast, GpuId gpu) {
  order<&SharedObjects::add_to_team>(multicast, gpu);
}

void DriverLink::set_hold(Address multicast, bool holds) {
  order<&Tenant::set_hold>(multicast, holds);
}

void DriverLink::bind_multicast(const call::BindMulticast& binding) {
  order<&Driver::bind_multicast>(binding);
}

Time DriverLink::sleep_until(Time end) { return order<&Tenant::sleep_until>(end); }

Time DriverLink::begin_sleep(clocks::Duration length) {
  return order<&Tenant::begin_sleep>(length);
}

bool DriverLink::run_for_wait(bool is_first) { return order<&Tenant::run_for_wait>(is_first); }

void DriverLink::run_in_silence() { order<&Tenant::run_in_silence>(); }

std::string DriverLink::unfinished_work() const { return ask<&Tenant::unfinished_work>(); }

void DriverLink::run_on_after_exit() { order<&Tenant::run_on_after_exit>(); }

Tenant::Energy DriverLink::energy() const { return ask<&Tenant::energy>(); }

}  // namespace weft::cuda
