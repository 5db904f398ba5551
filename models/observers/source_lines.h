#pragma once

#include <map>
#include <memory>

#include "sim/observe/observer.h"

namespace weft {

/// What each instruction of each kernel has cost, on all GPUs together, with its source line.
class SourceLines final : public Observer {
 public:
  SourceLines() : Observer({Event::Issues}, Order::OneAtATime) {}

  void on_issue(const IssueEvent& event) override;
  void on_run_start(Time now) override;
  void report(Activity& activity) const override { activity.code = code_; }

 private:
  InstructionUse& use_of(const isa::Grid& grid, const isa::Instruction& instruction);

  /// It keeps the kernels alive, so that no other can come to have the same address.
  std::map<std::shared_ptr<const isa::Kernel>, std::size_t> places_;
  std::vector<KernelCode> code_;  ///< In the order in which the kernels first ran.
};

}  // namespace weft
