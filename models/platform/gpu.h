#pragma once

#include <deque>

#include "models/energy/run_energy.h"
#include "models/gpu/dispatch/command_processor.h"
#include "models/gpu/sm/sm.h"
#include "models/interconnect/switch.h"
#include "models/interconnect/topology.h"
#include "models/memory/dram/dram_channel.h"
#include "models/memory/l2/l2_slice.h"
#include "models/memory/remote/directory.h"
#include "models/memory/remote/memory_bridge.h"
#include "models/memory/remote/remote_port.h"
#include "models/parts/link_parts.h"
#include "models/queue/copy_engine.h"
#include "models/vm/mmu.h"
#include "sim/runtime/region.h"

namespace weft {

/// One GPU: the fixed frame of its modules and wires, with the parts that the config names.
class Gpu final : public Component {
 public:
  struct Params {
    std::string name = "GPU";
    unsigned architecture = 89;
    unsigned sms = 34;
    Frequency clock = 2805_MHz;
    Cycles run_ahead{1000};
    CommandProcessor::Params dispatch;
    ClusterLimits clusters;
    Sm::Params sm;
    PartChoice sm_to_l1{Position::SmToL1};
    L1Params l1;
    PartChoice l1_to_crossbar{Position::L1ToCrossbar};
    TranslationParams tlb;
    Crossbar::Params crossbar;
    PartChoice crossbar_to_remote{Position::CrossbarToRemote};
    L2Params l2;
    PartChoice l2_to_dram{Position::L2ToDram};
    DramParams dram;
    MemoryPins memory_pins;
    CopyEngine::Params copy;
    PartChoice gpu_to_fabric{Position::GpuToFabric};
    EnergyParams energy;

    void describe(Schema& schema);
    [[nodiscard]] DeviceInfo device_info() const;
    /// The shortest latency between two parts.
    [[nodiscard]] Cycles longest_window() const;
    [[nodiscard]] Cycles window() const { return std::min(run_ahead, longest_window()); }
  };

  struct Surroundings {
    GpuId id{};
    std::vector<Topology::Kind> links;
    std::function<std::size_t(Address)> link_towards;  ///< For any that is not its own.
    bool moves_data = true;
    bool keeps_spans = false;
    const PartChoice& beside_memory;
    const VmParams& vm;
    const Directory::Params* directory;  ///< Null without coherence.
    const Observers& observers;
    Jitter jitter;
    AddressSpace& memory;
    WindowRunner& runner;
    PathFinder& path;
    /// If it is set, kernels are sampled. See SamplingSite.
    std::function<void(Time, std::uint64_t)> on_untimed_progress{};
  };

  Gpu(const ModuleName& name, const Params& params, const Surroundings& surroundings);

  [[nodiscard]] const Params& params() const { return params_; }
  FabricPort& link_port(std::size_t link) {
    return link_parts_.empty() ? hub_.ports[first_link_port() + link] : link_parts_[link].to_link;
  }
  PartShop& added_parts() { return shop_; }
  [[nodiscard]] const PartShop& added_parts() const { return shop_; }
  KernelRunner& kernels() { return command_processor_; }
  /// The program's, and then as many for pages.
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

  [[nodiscard]] GpuEnergyInput energy_input() const {
    return {params_.energy, domain_.accounts().flips_outside_kernels()};
  }
  /// Brings its kernels' tallies up to date.
  void settle_accounts() const { domain_.accounts().settle(); }
  /// Leaves the L2 and the TLBs as if these accesses to its memory had happened.
  void warm(std::span<const Touch> touches);

  /// From now on, none of its kernels is sampled. `reason` ends a sentence about one, and must
  /// last.
  void stop_sampling(std::string_view reason) { sampling_.obstacle = reason; }
  Mmu& mmu() { return mmu_; }
  RemotePort& remote_port() { return remote_; }
  /// What its kernels and its copy engines have moved between places.
  [[nodiscard]] Traffic traffic() const;
  /// For a new run, once its counters have been reset.
  void forget_work();

  /// To be called now and then. Frees what its SMs hold, if no kernel has run since the last call.
  void release_unused_memory();

  /// Notes the writes that are under way, for `add_to`.
  void mark();
  /// Returns false if a kernel or a block is still on its way.
  bool add_to(Standstill& standstill) const;

 private:
  enum HubPort : std::size_t { kMemoryPort, kRemotePort, kFirstEnginePort };

  [[nodiscard]] std::size_t hub_port_for(
      Address address, const std::function<std::size_t(Address)>& link_towards) const;

  [[nodiscard]] std::size_t first_link_port() const {
    return kFirstEnginePort + std::size_t{2} * params_.copy.engines;
  }
  void add_sms(const Observers& observers);
  void add_memory_system(const Surroundings& surroundings);
  void add_directory(const Directory::Params& params);
  void add_link_parts(const Surroundings& surroundings);

  Params params_;
  GpuId id_;
  PartShop shop_;
  SamplingSite sampling_;
  ClockDomain domain_;
  CommandProcessor command_processor_;
  ClusterNetwork cluster_network_;
  std::deque<Sm> sms_;
  Crossbar crossbar_;
  Mmu mmu_;
  std::optional<Directory> directory_;
  std::deque<L2Slice> slices_;
  std::deque<DramChannel> channels_;
  MemoryBridge bridge_;
  RemotePort remote_;
  Switch hub_;
  std::deque<LinkParts> link_parts_;  ///< One for each link, or none.
  LongFill::Site fill_site_;
  std::deque<CopyEngine> copy_engines_;
  // How many kernels had ended at that call, and at the latest that freed anything.
  std::uint64_t kernels_seen_ = 0;
  std::uint64_t kernels_released_ = 0;
};

}  // namespace weft
