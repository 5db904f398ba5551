#pragma once

#include <deque>

#include "models/gpu/dispatch/command_processor.h"
#include "models/gpu/sm/sm.h"
#include "models/interconnect/switch.h"
#include "models/memory/l2/l2_slice.h"
#include "models/memory/remote/memory_bridge.h"
#include "models/memory/remote/remote_port.h"
#include "models/queue/copy_engine.h"
#include "models/vm/page_gate.h"

namespace weft {

/// One GPU: its parts, and the wires between them.
class Gpu final : public Component {
 public:
  struct Params {
    std::string name = "GPU";
    unsigned architecture = 89;
    unsigned sms = 34;
    Frequency clock = 2805_MHz;
    Cycles run_ahead{1000};
    CommandProcessor::Params dispatch;
    Sm::Params sm;
    L1Cache::Params l1;
    Crossbar::Params crossbar;
    L2Slice::Params l2;
    DramChannel::Params dram;
    MemoryPins memory_pins;
    CopyEngine::Params copy;

    void describe(Schema& schema);
    [[nodiscard]] DeviceInfo device_info() const;
    /// The shortest latency between two parts.
    [[nodiscard]] Cycles longest_window() const;
    [[nodiscard]] Cycles window() const { return std::min(run_ahead, longest_window()); }
  };

  struct Surroundings {
    GpuId id{};
    std::size_t links = 1;
    Switch::Routes routes;  ///< Gives the link that leads to another GPU or to the host.
    bool moves_data = true;
    std::vector<Span>* spans = nullptr;
    Home::Surroundings home;
    Jitter jitter;
    InstructionTally* tally = nullptr;
    FlatMemory& memory;  ///< It holds this GPU's bytes among the others'.
    WindowRunner& runner;
    PathFinder& path;
    /// If it is set, kernels are sampled. See SamplingSite.
    std::function<void(Time, std::uint64_t)> on_untimed_progress{};
  };

  Gpu(const ModuleName& name, const Params& params, const Surroundings& surroundings);

  [[nodiscard]] const Params& params() const { return params_; }
  FabricPort& link_port(std::size_t link) { return hub_.ports[first_link_port() + link]; }
  KernelRunner& kernels() { return command_processor_; }
  std::deque<CopyEngine>& copy_engines() { return copy_engines_; }

  /// Leaves out most of an unused GPU's counters, which are zero, but none of their names.
  void for_each_counter(const std::function<void(Counter&)>& visit) const;
  [[nodiscard]] std::uint64_t warp_instructions() const;
  [[nodiscard]] GpuPeaks peaks() const {
    const std::uint64_t warps = std::uint64_t{params_.sms} * params_.sm.limits.capacity.warps;
    return {params_.dram.bandwidth, params_.clock, warps, params_.sms * kSubCores,
            params_.l2.width * params_.l2.slices};
  }
  [[nodiscard]] Time copying_time() const;
  /// Runs `read` soon, when the counters stand at a cycle that does not depend on `run_ahead`.
  void once_settled(std::function<void()> read) {
    domain_.read_at(domain_.current_cycle() + params_.longest_window(), std::move(read));
  }
  /// For a report, which cannot wait for that.
  void read_unsettled() const { domain_.read_early(); }

  /// Puts these bytes, which all GPUs share, behind the addresses of managed memory.
  void share_managed(std::span<std::byte> bytes);
  PageGate& pages() { return pages_; }

  /// To be called now and then. Frees what its SMs hold, if no kernel has run since the last call.
  void release_unused_memory();

  /// Notes the writes that are under way, for `add_to`.
  void mark();
  /// Returns false if a kernel or a block is still on its way.
  bool add_to(Standstill& standstill) const;

 private:
  enum HubPort : std::size_t { kMemoryPort, kRemotePort, kFirstEnginePort };

  [[nodiscard]] std::size_t first_link_port() const {
    return kFirstEnginePort + params_.copy.engines;
  }
  void add_memory_system(const Home::Surroundings& home);
  void add_sms(StaleReads* stale_reads, InstructionTally* tally);

  Params params_;
  GpuId id_;
  SparseStore& store_;
  SamplingSite sampling_;
  ClockDomain domain_;
  CommandProcessor command_processor_;
  std::deque<Sm> sms_;
  Crossbar crossbar_;
  PageGate pages_;
  std::deque<L2Slice> slices_;
  std::deque<DramChannel> channels_;
  MemoryBridge bridge_;
  RemotePort remote_;
  Switch hub_;
  std::deque<CopyEngine> copy_engines_;
  // How many kernels had ended at that call, and at the latest that freed anything.
  std::uint64_t kernels_seen_ = 0;
  std::uint64_t kernels_released_ = 0;
};

}  // namespace weft
