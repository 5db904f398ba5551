#pragma once

#include <deque>
#include <list>

#include "models/base/clock_domain.h"
#include "models/base/jitter.h"
#include "models/base/throttle.h"
#include "models/gpu/block_dispatch.h"
#include "models/gpu/sm_messages.h"
#include "sim/runtime/deadlock.h"

namespace weft {

/// Starts kernels, deals their blocks to the SMs that have room, and ends them.
///
/// Kernels are dealt by priority and then in the order of their launch, so a later one runs beside
/// an earlier one once all that one's blocks have started. A kernel ends when its last store has
/// taken effect.
class CommandProcessor final : public Clocked, public KernelRunner {
 public:
  struct Params {
    Time launch_latency = 1_us;
    Cycles latency{100};
    double block_interval = 1.25;
    PolicyChoice<BlockDispatch> policy{};

    void describe(Schema& schema);
  };

  CommandProcessor(const ModuleName& name, ClockDomain& domain, const Params& params,
                   const SmLimits& limits, unsigned sm_count, Jitter jitter);

  Outputs<SmOrder> sms{"sms"};
  Input<SmReport> reports{*this};

  void run(KernelJob job) override;

  [[nodiscard]] bool is_idle() const { return kernels_.empty() && launches_.empty(); }
  /// Whether it has nothing to do until a block ends.
  [[nodiscard]] bool is_settled() const;
  void add_crowded_kernels(GpuId gpu, std::vector<CrowdedKernel>& crowded) const;

 private:
  Cycles advance(Cycles end) override;
  void admit(KernelJob job);
  void deal_block();
  void take(const SmReport& report);
  void send(unsigned sm, const SmOrder& order);

  Params params_;
  SmLimits limits_;
  Jitter jitter_;
  Input<KernelJob> launches_{*this};
  std::list<RunningKernel> kernels_;
  std::deque<RunningKernel*> to_deal_;
  std::vector<SmResources> room_;
  std::unique_ptr<BlockDispatch> policy_;
  unsigned resident_blocks_ = 0;
  bool waits_for_room_ = false;
  Throttle dealer_;
  Cycles cycle_;
};

}  // namespace weft
