#pragma once

#include "models/gpu/gpu.h"
#include "models/host/host.h"
#include "models/interconnect/link.h"
#include "sim/runtime/deadlock.h"

namespace weft {

struct PlatformParams {
  unsigned gpus = 1;
  PeerAccess peer_access = PeerAccess::None;
  Gpu::Params gpu;
  Host::Params host;
  CommandQueues::Params queues;
  Link::Params pcie;
  Link::Params nvlink{450_GBps, 150_ns, 256_B, 48_B};

  void describe(Schema& schema);
  [[nodiscard]] SystemInfo info() const;
};

/// The `sim` backend: a host and its GPUs, each on its own PCIe link, and perhaps an NVLink switch.
class Platform final : public Machine {
 public:
  Platform(const PlatformParams& params, MachineOptions options);

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  isa::LoopWatch& watch() override { return deadlocks_.watch(); }
  void perform(const Call& call) override;
  [[nodiscard]] Time now() const override { return Simulation::now(); }
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition position) const override {
    return queues_.recorded_time(position);
  }
  [[nodiscard]] Activity activity() const override;

  /// Calls `visit` with each counter and the name of the GPU or host that it belongs to.
  void for_each_counter(const std::function<void(const std::string&, Counter&)>& visit) const;

 private:
  void add_gpu(const PlatformParams& params, GpuId id);
  void add_link(const Link::Params& params, const std::array<std::string, 2>& names,
                const std::array<FabricPort*, 2>& ports);
  void forget_activity();
  [[nodiscard]] GpuRecord record_of(GpuId id) const;
  std::vector<Span>* spans() { return options_.keeps_timeline ? &activity_.spans : nullptr; }

  Simulation simulation_;
  MachineOptions options_;
  SystemInfo info_;
  DeadlockDetector deadlocks_;
  Activity activity_;  ///< In SystemC's time, which starts before the run does.
  Host host_;
  CommandQueues queues_;
  Switch root_complex_;
  std::optional<Switch> nvswitch_;
  std::deque<Gpu> gpus_;
  std::deque<Link> links_;
};

}  // namespace weft
