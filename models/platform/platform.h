#pragma once

#include "models/base/window_runner.h"
#include "models/interconnect/fabric.h"
#include "models/platform/platform_params.h"
#include "models/platform/suspect_list.h"
#include "models/platform/use_sampler.h"
#include "sim/runtime/deadlock.h"

namespace weft {

/// The `sim` backend: a host, its GPUs, and the fabric between them.
class Platform final : public Machine {
 public:
  Platform(const PlatformParams& params, MachineOptions options);

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  isa::LoopWatch& watch() override { return deadlocks_.watch(); }
  SparseStore& store(GpuId gpu) override { return memory_.gpus[index_of(gpu)]; }
  void perform(const Call& call, HostProgram& program) override;
  [[nodiscard]] Time now() const override { return Simulation::now(); }
  [[nodiscard]] bool has_reached(QueuePosition position) const override {
    return recorded_time(position).has_value();
  }
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition position) const override {
    const auto end = queues_.end_at(position);
    return end ? std::optional{end->time} : std::nullopt;
  }
  [[nodiscard]] Activity activity() const override;

  /// Calls `visit` with each counter and the name of the GPU or host that it belongs to.
  void for_each_counter(const std::function<void(const std::string&, Counter&)>& visit) const;

 private:
  void add_gpu(const PlatformParams& params, GpuId id);
  [[nodiscard]] std::size_t link_towards(GpuId from, std::optional<GpuId> owner) const;
  void beat();
  void note_untimed_progress(Time ahead, std::uint64_t warp_instructions) const;
  [[nodiscard]] std::optional<Standstill> standstill();
  [[nodiscard]] std::string host_wait() const;
  [[nodiscard]] std::string slowest_hop(GpuId from, Address to) const;
  Home::Surroundings home(const PlatformParams& params) {
    return {params.wait_unit, options_.diagnoses ? &stale_reads_ : nullptr};
  }
  void forget_activity();
  [[nodiscard]] GpuRecord record_of(GpuId id, const std::vector<KernelRecord>& kernels) const;
  std::vector<Span>* spans() { return options_.keeps_timeline ? &activity_.spans : nullptr; }

  Simulation simulation_;
  MachineOptions options_;
  SystemInfo info_;
  WindowRunner windows_;
  FlatMemory memory_;
  DeadlockDetector deadlocks_{options_.threads};
  Activity activity_;  ///< In SystemC's time, which starts before the run does.
  SuspectList suspects_;
  mutable PathFinder path_{suspects_};  ///< Following it to the present adds steps.
  Host host_;
  CommandQueues queues_;
  Topology topology_;
  Fabric fabric_;
  StaleReads stale_reads_;
  InstructionTally tally_;
  UseSampler sampler_;
  std::deque<Gpu> gpus_;
  unsigned beats_ = 0;
  std::uint64_t reported_instructions_ = 0;
};

}  // namespace weft
