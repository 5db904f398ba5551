#pragma once

#include <deque>
#include <list>
#include <map>

#include "models/base/clock_domain.h"
#include "models/base/jitter.h"
#include "models/base/throttle.h"
#include "models/gpu/block_dispatch.h"
#include "models/gpu/dispatch/cluster_placer.h"
#include "models/gpu/dispatch/kernel_sampler.h"
#include "sim/runtime/deadlock.h"

namespace weft {

/// Starts kernels, deals their blocks to the SMs that have room, and ends them.
///
/// Kernels are dealt by priority and then in the order of their launch, so a later one runs beside
/// an earlier one once all that one's blocks have started. A kernel ends when its last store has
/// taken effect, and one that has started early no sooner than the one that it follows.
class CommandProcessor final : public Clocked, public KernelRunner {
 public:
  struct Params {
    Time launch_latency = 1_us;
    Cycles latency{100};
    double block_interval = 1.25;
    double cluster_interval = 3.5;
    PolicyChoice<BlockDispatch> policy{};

    void describe(Schema& schema);
  };

  /// `cluster_latency` is the least that a message between two SMs takes.
  CommandProcessor(const ModuleName& name, ClockDomain& domain, const Params& params,
                   const DeviceInfo& device, Cycles cluster_latency, Jitter jitter);

  Outputs<SmOrder> sms{"sms"};
  Input<SmReport> reports{*this};
  /// If it is set, it is called before a kernel starts while no other runs.
  std::function<void()> on_lone_start;

  void run(KernelJob job) override;
  [[nodiscard]] Time launch_latency() const override { return params_.launch_latency; }
  [[nodiscard]] KernelProgress progress_of(const isa::Grid& grid) const override;
  /// Samples the kernels that allow it. The site must outlive it.
  void sample_at(const SamplingSite& site) { sampling_ = &site; }

  [[nodiscard]] bool is_idle() const { return kernels_.empty() && launches_.empty(); }
  [[nodiscard]] std::uint64_t kernels_ended() const { return kernels_ended_; }
  /// Whether it has nothing to do until a block ends.
  [[nodiscard]] bool is_settled() const;
  void add_crowded_kernels(GpuId gpu, std::vector<CrowdedKernel>& crowded) const;

 private:
  struct Launch {
    KernelJob job;
    AccountId account;
    Time start;
  };

  struct Kernel : RunningKernel {
    Time launched{};
    Cycles last_deal{};
    bool is_thread_safe = false;
    bool is_early = false;               ///< While the kernel that it follows runs.
    std::uint64_t releasing_blocks = 0;  ///< Those that run, but let the next kernel start.
    std::unique_ptr<KernelSampler> sampler{};

    [[nodiscard]] std::uint64_t blocks_left() const {
      return job.grid->shape().grid.volume() - blocks_started;
    }
    [[nodiscard]] bool has_skipped() const { return sampler && sampler->has_skipped(); }
  };

  [[nodiscard]] bool can_deal() const {
    return !to_deal_.empty() && !waits_for_room_ && to_deal_.front()->blocks_left() != 0;
  }
  [[nodiscard]] Cycles next_deal_at() const;
  Cycles advance(Cycles end) override;
  void admit(Launch launch);
  void deal();
  /// Returns whether none of its blocks is left to time.
  bool begin_sampling(Kernel& kernel);
  void note_start(Kernel& kernel);
  // These two return false if there is no room.
  bool deal_block(Kernel& kernel);
  bool deal_cluster(Kernel& kernel);
  void start_block(Kernel& kernel, unsigned sm, RunningCluster* cluster, unsigned rank);
  void finish_block(Kernel& kernel, const SmReport& report);
  void release_if_due(Kernel& kernel);
  void flush_if_due(Kernel& kernel);
  void take(const SmReport& report);
  void end_kernel(Kernel& kernel);
  /// Returns how many there are.
  unsigned send_to_its_sms(Kernel& kernel, SmOrder::Kind kind);
  void send(unsigned sm, const SmOrder& order);

  Params params_;
  SmLimits limits_;
  Jitter jitter_;
  Input<Launch> launches_{*this};
  std::list<Kernel> kernels_;
  /// A sampled kernel stays in it to its end, as its untimed blocks would have held others up.
  std::deque<Kernel*> to_deal_;
  std::vector<const Kernel*> started_;
  TimedQueue<Cycles, Kernel*> sampled_ends_;
  const SamplingSite* sampling_ = nullptr;
  LaunchHistories histories_;
  std::vector<SmResources> room_;
  std::unique_ptr<BlockDispatch> policy_;
  ClusterPlacer placer_;
  Cycles cluster_latency_;
  std::map<std::uint64_t, RunningCluster> clusters_;
  std::uint64_t clusters_started_ = 0;
  std::uint64_t kernels_ended_ = 0;
  unsigned resident_blocks_ = 0;
  bool waits_for_room_ = false;
  Throttle dealer_;
  Throttle cluster_dealer_;
  Cycles cycle_;
};

}  // namespace weft
