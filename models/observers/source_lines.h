#pragma once

#include <map>
#include <memory>

#include "sim/observe/observer.h"
#include "sim/os/worker_pool.h"

namespace weft {

/// What each instruction of each kernel has cost, on all GPUs together, with its source line.
class SourceLines final : public Observer {
 public:
  SourceLines() : Observer({Event::Issues}, Order::Any) {}

  void on_issue(const IssueEvent& event) override;
  void on_run_start(Time now) override;
  /// In the order in which the kernels first ran.
  void report(Activity& activity) const override;

 private:
  struct KernelUse {
    std::tuple<Cycles, GpuId, unsigned> first_issue{Cycles::never(), {}, 0};  ///< With its SM.
    std::vector<InstructionUse> instructions;  ///< Without their texts.
    bool lacks_code = false;
  };
  /// It keeps the kernels alive, so that no other can come to have the same address.
  struct alignas(kThreadSpacing) OfThread
      : std::map<std::shared_ptr<const isa::Kernel>, KernelUse> {};

  static void add(const KernelUse& part, KernelCode& whole);

  std::vector<OfThread> threads_{kMaxThreads};
};

}  // namespace weft
