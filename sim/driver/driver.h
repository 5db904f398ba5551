#pragma once

#include <set>
#include <vector>

#include "sim/checks/stray_accesses.h"
#include "sim/checks/texture_notes.h"
#include "sim/driver/allocation_table.h"
#include "sim/driver/captured_graph.h"
#include "sim/driver/code_library.h"
#include "sim/driver/live_program.h"
#include "sim/driver/texture_handles.h"
#include "sim/isa/executor/launch_context.h"
#include "sim/memory/device_heap.h"
#include "sim/runtime/machine.h"

namespace weft {

/// What a launch may have besides its shape and arguments.
struct LaunchOptions {
  int priority = 0;
  Bytes stack_limit = isa::LaunchContext{}.stack_limit;
  /// Whether its blocks may meet at a barrier of the whole grid. All must then be resident.
  bool is_cooperative = false;
  Bytes heap_size = 8_MiB;    ///< If it is the GPU's first kernel that may use the heap.
  bool starts_early = false;  ///< As in a LaunchCommand.
  std::optional<CollectiveTag> collective{};
};

/// The runtime of both simulated backends. It keeps the handles, checks every call, and turns it
/// into a Call for the machine. Beyond Runtime, it has what users' own CUDA programs need.
class Driver final : public Runtime {
 public:
  /// The machine and the library must outlive the driver.
  Driver(Machine& machine, CodeLibrary& library);
  /// For another process on the same machine. Streams have the same numbers in all of them.
  Driver(const Driver& sibling, CodeLibrary& library, DistantProcess& process);

  [[nodiscard]] unsigned gpu_count() const override { return machine_.info().gpu_count(); }
  [[nodiscard]] const DeviceInfo& device(GpuId gpu) const override {
    return machine_.info().device(gpu);
  }
  [[nodiscard]] PeerAccess peer_access(GpuId from, GpuId to) const override {
    return machine_.info().peer_access(from, to);
  }
  [[nodiscard]] Address wait_address(Address address) const override {
    return Address{address.value() | kWaitBit};
  }
  Address allocate(GpuId gpu, Bytes size) override;
  std::span<std::byte> allocate_pinned(Bytes size) override;
  std::span<std::byte> allocate_managed(Bytes size) override;
  void touch_on_host(std::span<const std::byte> managed) override;
  KernelId load_kernel(GpuId gpu, std::string_view module, std::string_view name) override;
  unsigned blocks_per_sm(KernelId kernel, const isa::LaunchShape& shape) override;
  StreamId create_stream(GpuId gpu) override;
  EventId create_event(GpuId gpu) override;
  EventId create_untimed_event(GpuId gpu) override;

  /// A side in managed memory first migrates to the stream's GPU.
  void copy(StreamId stream, const Strided& to, const Strided& from, Bytes size) override;
  void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
              std::span<const ArgumentBytes> arguments) override {
    launch(stream, kernel, shape, arguments, {.collective = std::exchange(next_collective_, {})});
  }
  void record(StreamId stream, EventId event) override;
  void wait(StreamId stream, EventId event) override;
  void synchronize(StreamId stream) override;
  GraphId capture(std::span<const StreamId> streams, const std::function<void()>& submit) override;
  void launch_graph(StreamId stream, GraphId graph) override;
  void keep_host_busy(Time duration) override { perform(call::HostWork{duration}); }

  Time elapsed(EventId from, EventId to) override;
  [[nodiscard]] Time now() const override { return machine_.now(); }
  void begin_run() override;

  void share_out(std::size_t count, const std::function<void(std::size_t)>& task) override {
    machine_.workers().for_each(count, [&](std::size_t item, unsigned) { task(item); });
  }

  RangeId range_named(std::string_view name) override { return program_.ranges().id_of(name); }
  void open_range(RangeId range) override { perform(call::Mark{range, true}); }
  void close_range(RangeId range) override { perform(call::Mark{range, false}); }
  void name_next_launch(const CollectiveNote& note) override {
    perform(call::NameCollective{note});
    next_collective_ = note.tag;
  }

  // driver_memory.cpp
  [[nodiscard]] const AllocationTable& memory() const { return memory_; }
  /// As AllocationTable's. `release` gives a hold up.
  void hold(Address start) { memory_.hold(start); }
  void map(const MappedRange& mapping) { memory_.map(mapping); }
  void bind_multicast(const call::BindMulticast& binding);
  void unmap(Address start) { memory_.unmap(start); }
  /// For a process that has ended, as has all its work.
  void release_all();
  /// Lets allocations exceed this computer's memory, for a program that may never touch them all.
  void allow_overcommit() { host_memory_left_ = Bytes::never(); }
  void enable_peer(GpuId from, GpuId to, bool is_enabled) {
    memory_.enable_peer(from, to, is_enabled);
  }
  /// As AllocationTable's.
  void set_access(Address start, GpuSet peers) { memory_.set_access(start, peers); }
  /// Pins pages of the program's own.
  void pin(std::span<std::byte> bytes);
  /// Frees or unpins memory of any kind, which no command may still use.
  void release(const KnownMemory& memory);
  void fill(StreamId stream, const Strided& to, Bytes size, FillValue value);
  void prefetch(StreamId stream, Address managed, Bytes size, Location to);
  void advise(const Allocation& managed, AdviceKind kind, Location place);
  /// What holds for each stretch of the range.
  [[nodiscard]] std::vector<Advice> advice_for(const Allocation& managed) const;
  void watch_host_pages_with(std::function<void(const HostPagesNote&)> watcher) {
    memory_.watch_host_pages_with(std::move(watcher));
  }
  /// Makes the host pay for managed pages that it has touched.
  void fault_on_host(std::span<const HostTouches::Touch> touches);
  /// Null until a kernel that may use the heap has been launched.
  [[nodiscard]] const DeviceHeap* heap_of(GpuId gpu) const {
    return heaps_.contains(gpu) ? heaps_.at(gpu).get() : nullptr;
  }
  /// If there is one. No kernel may still use it.
  void free_heap(GpuId gpu);
  /// Frees a module's variables, on all GPUs. None of its kernels may run again.
  void free_variables(const std::string& module);

  /// Returns its handle, which is the lowest that is free on the GPU, and never zero.
  std::uint32_t add_texture(GpuId gpu, const isa::Texture& texture);
  void remove_texture(GpuId gpu, std::uint32_t handle);

  // driver_graphs.cpp
  // These two are for `submit_graph`.
  /// One for each lane.
  std::vector<StreamId> queues_for(std::span<const GraphPlan::Lane> lanes, StreamId stream);
  /// For the commands that follow.
  void take_role(GraphRole role) { role_ = role; }
  [[nodiscard]] static GraphNode::Kind kind_of_copy(GpuId gpu, Address to, Address from);

  // driver.cpp
  void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
              std::span<const ArgumentBytes> arguments, const LaunchOptions& options);
  /// Null unless the kernel may use one. The first launch that needs it sets it aside, unless this
  /// has. Throws OutOfMemory.
  std::shared_ptr<DeviceHeap> heap_for(KernelId kernel, const LaunchOptions& options);
  /// For commands and calls that need no checks. An implied one takes none of the host's time.
  QueuePosition submit(StreamId stream, const Command& command, bool is_implied = false);
  void perform(const Call& call) { machine_.perform(call, program_); }
  void synchronize(QueuePosition position) { perform(call::Synchronize{position}); }
  /// Those that were made for its process.
  [[nodiscard]] const std::vector<StreamId>& own_streams() const { return own_streams_; }
  /// Those that have been made, or given a command, since the last call.
  std::set<StreamId> take_changed_streams() { return std::exchange(changed_streams_, {}); }
  /// Where all that has been submitted to the stream so far has ended.
  [[nodiscard]] QueuePosition end_of(StreamId stream) const {
    return {stream, streams_.at(index_of(stream)).submitted};
  }
  /// A `__device__`, `__managed__` or `__constant__` variable, to copy to or from. Throws
  /// InputError.
  Allocation variable(GpuId gpu, std::string_view module, std::string_view name);
  /// Frees the variables of the GPU's modules, and its heap. Its kernels must be loaded anew.
  void unload_modules(GpuId gpu);
  /// Where later launches send the text of `printf`, instead of to standard output.
  void print_to(std::function<void(std::string_view)> print) { print_ = std::move(print); }
  /// Who runs the functions that CallbackCommands name. Otherwise they end at once.
  void run_callbacks_with(LiveProgram::CallbackRunner runner) {
    program_.run_callbacks_with(std::move(runner));
  }
  /// The machine's, with the findings about stray accesses and `malloc`.
  [[nodiscard]] Activity activity() const;

 private:
  struct Stream {
    GpuId gpu;
    std::uint64_t submitted = 0;
    std::optional<Address> grid_workspace{};
  };
  struct Event {
    GpuId gpu;
    std::optional<QueuePosition> recorded;
    bool is_timed = true;
  };
  struct LoadedKernel {
    GpuId gpu;
    std::shared_ptr<const isa::Kernel> code;
    std::optional<isa::ModulePlace> module;
  };

  /// What all processes of a machine share.
  struct Common {
    std::deque<Stream> streams;
    std::uint64_t launches = 0;
    std::vector<std::shared_ptr<const DeviceHeap>> heaps;  ///< Freed ones too.
    checks::FindingLog strays{std::string(checks::kStrayKind)};
    checks::FindingLog texture_notes{std::string(checks::kTextureKind)};
  };

  /// Allocates and fills a module's variables, once for each GPU.
  const isa::ModulePlace& place_module(GpuId gpu, std::string_view module);
  isa::LaunchContext context_of(const LoadedKernel& kernel);
  Address grid_workspace(StreamId id);
  void require_same_gpu(StreamId stream, GpuId gpu, std::string_view what) const;

  void reserve_host_memory(Bytes size);
  /// Calls `each(to, from, size)` for the pieces of a copy that no end of a mapping cuts, with what
  /// is mapped in the place of reserved addresses.
  void for_each_piece(const Strided& to, const Strided& from, Bytes size,
                      const std::function<void(const Strided&, const Strided&, Bytes)>& each) const;
  /// Whether a copy's side is pageable host memory. Throws if it overruns an allocation.
  [[nodiscard]] bool check_copy_side(const Strided& side, Bytes size) const;
  /// The side as copy engines know it.
  Strided bring_within_reach(StreamId stream, const Strided& side, Bytes size);

  Machine& machine_;
  CodeLibrary& library_;
  AllocationTable memory_;
  Bytes host_memory_left_;
  std::shared_ptr<Common> common_;
  std::deque<Stream>& streams_ = common_->streams;
  std::vector<StreamId> own_streams_;
  std::set<StreamId> changed_streams_;
  std::vector<call::BindMulticast> multicast_bindings_;
  std::optional<StreamId> host_faults_;
  std::vector<Event> events_;
  std::deque<LoadedKernel> kernels_;
  std::map<std::pair<GpuId, std::string>, isa::ModulePlace> modules_;
  std::map<std::string, Address, std::less<>> managed_images_;
  std::map<GpuId, std::shared_ptr<DeviceHeap>> heaps_;
  std::deque<std::pair<CapturedGraph, GraphPlan>> graphs_;
  CapturedGraph* capture_ = nullptr;  ///< Takes all commands, while there is one.
  GraphRole role_ = GraphRole::None;  ///< Of the node that is being submitted.
  std::map<std::pair<StreamId, GpuId>, std::vector<StreamId>> lanes_;
  std::optional<CollectiveTag> next_collective_;
  std::function<void(std::string_view)> print_;
  /// Launches share them, so a change replaces one.
  std::map<GpuId, TextureHandles> textures_;
  LiveProgram program_{memory_};
};

}  // namespace weft
