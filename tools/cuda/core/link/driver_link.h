#pragma once

#include "sim/driver/graph_plan.h"
#include "tools/cuda/core/link/holder_line.h"

namespace weft::cuda {

/// A process's way to its Tenant, whether the machine is in this process or in another.
///
/// Unless they say otherwise, its functions are those of the Driver, the AllocationTable, the
/// Machine, the Tenant or the SharedObjects. Besides what those throw, they throw MachineHalted and
/// RunStopped.
class DriverLink final : private HostProcess {
 public:
  /// For what the machine asks and tells.
  struct Answers {
    std::function<CallbackState(CallbackId)> run_callback;
    std::function<bool(bool knows_children)> may_act;
    std::function<void(std::string_view)> print;
  };

  /// It needs either of the last two, which must outlive it.
  DriverLink(SystemInfo system, Answers answers, HeldMachine* held, HolderLine* line);
  /// With the machine here: this process has a program, whose calls take part in their order.
  void join() { tenant_->held().processes().join(::getpid(), *this); }
  /// While it is set, calls are the watcher's, which do not break the run's silence.
  void set_watching(bool is_watching) { is_watching_ = is_watching; }
  /// Ends one of the program's calls, in which simulated time may have passed.
  void show_time();
  /// Brings what is known of another process's machine up to date.
  void refresh();

  [[nodiscard]] const SystemInfo& system() const { return system_; }
  [[nodiscard]] unsigned gpu_count() const { return system_.gpu_count(); }
  [[nodiscard]] const DeviceInfo& device(GpuId gpu) const { return system_.device(gpu); }

  // Streams
  [[nodiscard]] Time now() const { return tenant_ ? tenant_->driver().now() : line_->news().now; }
  [[nodiscard]] bool has_reached(QueuePosition position) const;
  [[nodiscard]] QueuePosition end_of(StreamId stream) const;
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition position) const;
  /// Whether a kernel or a copy of this process's has yet to end.
  [[nodiscard]] bool has_pending_work();
  /// This process's queues that have commands. It takes time only for these.
  std::vector<StreamId> busy_queues();
  [[nodiscard]] bool are_all_idle();
  StreamId create_stream(GpuId gpu);
  void perform(const Call& call);
  QueuePosition submit(StreamId stream, const Command& command, bool is_implied = false);
  void synchronize(QueuePosition position) { perform(call::Synchronize{position}); }
  void synchronize(StreamId stream) { synchronize(end_of(stream)); }
  std::vector<StreamId> queues_for(std::span<const GraphPlan::Lane> lanes, StreamId stream);
  void take_role(GraphRole role);
  void mark(std::string_view range, bool opens);
  void open_range(RangeId range) { perform(call::Mark{range, true}); }
  void close_range(RangeId range) { perform(call::Mark{range, false}); }

  // Code
  isa::Listing load_code(std::string_view module, unsigned architecture,
                         std::vector<std::byte> cubin);
  unsigned barriers_of(std::string_view module, unsigned architecture, std::string_view kernel);
  KernelId load_kernel(GpuId gpu, std::string_view module, std::string_view name);
  Allocation variable(GpuId gpu, std::string_view module, std::string_view name);
  void free_variables(const std::string& module);
  void unload_modules(GpuId gpu);
  void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
              const std::vector<std::vector<std::byte>>& arguments, const LaunchOptions& options);
  void prepare_heap(KernelId kernel, const LaunchOptions& options);
  [[nodiscard]] std::optional<Tenant::HeapUse> heap_of(GpuId gpu) const;
  void free_heap(GpuId gpu);
  std::uint32_t add_texture(GpuId gpu, const isa::Texture& texture);
  void remove_texture(GpuId gpu, std::uint32_t handle);

  // Memory
  Address allocate(MemoryKind kind, GpuId gpu, Bytes size);
  void pin(const Allocation& pages);
  void release(const KnownMemory& memory);
  [[nodiscard]] std::optional<KnownMemory> find(Address address) const;
  [[nodiscard]] bool overlaps_pinned(Allocation bytes) const;
  Bytes unused_on(GpuId gpu);
  void enable_peer(GpuId from, GpuId to, bool is_enabled);
  [[nodiscard]] bool is_peer_enabled(GpuId from, GpuId to) const;
  void set_access(Address start, GpuSet peers);
  void map(const MappedRange& mapping);
  void unmap(Address start);
  [[nodiscard]] std::optional<MappedRange> mapping_at(Address address) const;
  /// As `allocated_on`, but it looks behind reserved addresses.
  [[nodiscard]] Location home_of(Address address) const;
  void copy(StreamId stream, const Strided& to, const Strided& from, Bytes size);
  void fill(StreamId stream, const Strided& to, Bytes size, FillValue value);

  // Managed memory
  /// Whether it lies in the arena, be it allocated or not.
  [[nodiscard]] bool is_managed(Address address) const {
    return managed_arena().holds(address, 1_B);
  }
  void prefetch(StreamId stream, Address managed, Bytes size, Location to);
  void advise(const Allocation& managed, AdviceKind kind, Location place);
  [[nodiscard]] std::vector<Advice> advice_for(const Allocation& managed) const;
  /// Makes the host pay for the managed pages that it has touched since this was last called.
  void settle_host_touches();
  /// At the end of the call that has begun with that.
  void excuse_page_faults();

  // Between processes
  ShareId offer(const Allocation& memory);
  std::optional<Allocation> open_offer(ShareId name);
  ShareId add_event();
  [[nodiscard]] bool has_event(ShareId name) const;
  void record(ShareId event, QueuePosition position);
  [[nodiscard]] std::optional<QueuePosition> recorded(ShareId event) const;
  std::optional<Address> add_multicast(Bytes size, unsigned gpus);
  [[nodiscard]] SharedObjects::Team team_of(Address multicast) const;
  void add_to_team(Address multicast, GpuId gpu);
  void set_hold(Address multicast, bool holds);
  void bind_multicast(const call::BindMulticast& binding);

  // The host's time, and its end
  Time sleep_until(Time end);
  Time begin_sleep(clocks::Duration length);
  bool run_for_wait(bool is_first);
  void run_in_silence();
  [[nodiscard]] bool shares_memory() const;
  [[nodiscard]] bool is_watched() const {
    return tenant_ ? tenant_->is_watched() : line_->news().is_watched;
  }
  [[nodiscard]] std::string unfinished_work() const;
  void run_on_after_exit();
  [[nodiscard]] Tenant::Energy energy() const;

 private:
  CallbackState run_callback(CallbackId function) override {
    return answers_.run_callback(function);
  }
  bool may_act(bool knows_children) override { return answers_.may_act(knows_children); }
  void print(std::string_view text) override { answers_.print(text); }
  void note_pages(const HostPagesNote& note) override;

  [[nodiscard]] Allocation managed_arena() const;
  std::set<StreamId>& perhaps_busy();

  template <auto Method>
  auto reach(Turns::Purpose purpose, auto&&... arguments) const ->
      typename ServiceFor<Method>::ResultType;
  /// Takes its place in the order of all processes' calls.
  template <auto Method>
  auto order(auto&&... arguments) const {
    return reach<Method>(Turns::Purpose::Call, std::forward<decltype(arguments)>(arguments)...);
  }
  /// For what no other process could tell, and what needs no machine that runs.
  template <auto Method>
  auto ask(auto&&... arguments) const {
    return reach<Method>(Turns::Purpose::Query, std::forward<decltype(arguments)>(arguments)...);
  }

  SystemInfo system_;
  Answers answers_;
  std::unique_ptr<Tenant> tenant_;
  HolderLine* line_;
  std::optional<HostTouches> touches_;
  std::map<StreamId, QueuePosition> work_ends_;
  std::set<StreamId> perhaps_busy_;
  bool is_watching_ = false;
};

}  // namespace weft::cuda
