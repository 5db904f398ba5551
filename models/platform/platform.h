#pragma once

#include "models/base/window_runner.h"
#include "models/interconnect/fabric.h"
#include "models/memory/remote/multicast_unit.h"
#include "models/paging/driver/pager.h"
#include "models/platform/platform_params.h"
#include "models/platform/suspect_list.h"
#include "models/platform/use_sampler.h"
#include "models/region/region_clock.h"
#include "sim/runtime/deadlock.h"

namespace weft {

/// The `sim` backend: a host, its GPUs, and the fabric between them. It needs a Simulation.
class Platform : public sc_core::sc_module, public Machine {
 public:
  /// `devices` are the addresses of users' own models, each of which gets a port on the fabric.
  Platform(const ModuleName& name, const PlatformParams& params, MachineOptions options,
           std::vector<Allocation> devices = {});

  FabricPort& device_port(std::size_t index) { return fabric_.device(index); }

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  isa::LoopWatch& watch() override { return deadlocks_.watch(); }
  WorkerPool& workers() override { return *options_.workers; }
  AddressSpace& memory() override { return memory_; }
  void perform(const Call& call, HostProgram& program) override;
  [[nodiscard]] Time now() const override { return Simulation::now(); }
  [[nodiscard]] bool has_reached(QueuePosition position) const override {
    return recorded_time(position).has_value();
  }
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition position) const override {
    const auto end = queues_.end_at(position);
    return end ? std::optional{end->time} : std::nullopt;
  }
  [[nodiscard]] Bytes managed_bytes_on(GpuId gpu) const override {
    return pager_.managed_bytes_on(gpu);
  }
  [[nodiscard]] Activity activity() const override;

  /// Calls `visit` with each counter and the name of the GPU or host that it belongs to.
  void for_each_counter(const std::function<void(const std::string&, Counter&)>& visit) const;

 private:
  [[nodiscard]] Observers make_observers(const PlatformParams& params);
  void add_gpu(const PlatformParams& params, GpuId id);
  [[nodiscard]] std::size_t link_towards(GpuId from, Address address) const;
  /// What a call means to the pager and the GPUs.
  void note_memory_call(const Call& call, HostProgram& program);
  /// For when memory has been written past the directories.
  void distrust_remote_copies();
  void beat();
  void note_untimed_progress(Time ahead, std::uint64_t warp_instructions) const;
  [[nodiscard]] std::optional<Standstill> standstill();
  [[nodiscard]] std::string host_wait() const;
  [[nodiscard]] std::string slowest_hop(GpuId from, Address to) const;
  void warm_caches(std::span<const Touch> touches);
  [[nodiscard]] Progress progress(Time ahead, std::uint64_t warp_instructions) const;
  void forget_activity();
  /// Puts the records on the time that results show, and adds what the host and the path have of
  /// it.
  void cut_to(const std::vector<CoveredTime>& covered, Activity& activity) const;
  [[nodiscard]] GpuRecord record_of(GpuId id, const std::vector<KernelRecord>& kernels) const;

  MachineOptions options_;
  SystemInfo hardware_;
  SystemInfo info_;
  PagingParams paging_;
  PagingCosts paging_costs_;
  CounterOwner policies_;  ///< Those that belong to no module.
  GridSplitter splitter_;
  WindowRunner windows_;
  AddressSpace memory_;
  Observers observers_;
  PartShop host_parts_{std::nullopt};
  DeadlockDetector deadlocks_{options_.threads};
  Activity activity_;  ///< In SystemC's time, which starts before the run does.
  SuspectList suspects_;
  mutable PathFinder path_{suspects_};  ///< Following it to the present adds steps.
  Host host_;
  CommandQueues queues_;
  Pager pager_;
  Topology topology_;
  Fabric fabric_;
  std::optional<MulticastUnit> multicast_;
  UseSampler sampler_;
  std::deque<Gpu> gpus_;
  std::optional<RegionClock> region_;
  Time last_call_end_;
  std::uint64_t launches_ = 0;
  unsigned beats_ = 0;
  std::uint64_t reported_instructions_ = 0;
};

struct OwnKernel {
  Simulation simulation;
};

/// A machine that is all there is to its simulation.
class LonePlatform final : private OwnKernel, public Platform {
 public:
  LonePlatform(const PlatformParams& params, MachineOptions options)
      : Platform("system", params, std::move(options)) {}
};

}  // namespace weft
