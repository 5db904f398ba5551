#pragma once

#include <deque>
#include <map>
#include <vector>

#include "sim/functional/functional_kernel.h"
#include "sim/observe/observer_choice.h"
#include "sim/runtime/deadlock.h"
#include "sim/runtime/machine.h"

namespace weft {

/// The `functional` backend: results only.
///
/// Commands run when the host waits or asks after them, with all queues taking turns. Its clock is
/// nominal, a cycle an instruction, and exists so that kernels which watch the clock end.
class FunctionalMachine final : public Machine {
 public:
  explicit FunctionalMachine(SystemInfo info, MachineOptions options = {},
                             const ObserverChoice& observers = {});

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  isa::LoopWatch& watch() override { return deadlocks_.watch(); }
  WorkerPool& workers() override { return *options_.workers; }
  AddressSpace& memory() override { return memory_; }
  void perform(const Call& call, HostProgram& program) override;
  [[nodiscard]] Time now() const override {
    return Clock{info_.device(GpuId{}).clock}.time_of(clock_);
  }
  [[nodiscard]] bool has_reached(QueuePosition position) const override {
    return queues_[index_of(position.queue)].finished >= position.commands;
  }
  [[nodiscard]] std::optional<Time> recorded_time(QueuePosition position) const override;
  [[nodiscard]] Activity activity() const override;

 private:
  struct Pending {
    Command command;
    HostProgram* program;
    std::shared_ptr<isa::Grid> grid;  ///< Of a launch.
    std::uint64_t launch;
  };
  struct Queue {
    GpuId gpu;
    std::deque<Pending> pending{};
    std::uint64_t finished = 0;
    std::unique_ptr<FunctionalKernel> running{};
    std::map<std::uint64_t, Time> recorded{};
    std::map<std::uint64_t, std::vector<std::byte>> staged{};  ///< By the position of its upload.
  };

  void submit(const call::Submit& submit, HostProgram& program, std::shared_ptr<isa::Grid> grid);
  void run_until(QueuePosition position);
  void sleep(Time duration);
  /// What a blocked thread does after each round. `host` says what it waits for.
  void look_around(const Pause& pause, const std::function<std::string()>& host);
  /// Gives each queue a turn. Returns whether any got on.
  bool run_round();
  [[nodiscard]] std::optional<Standstill> standstill() const;
  /// Works on the queue's first command. Returns whether that command has ended.
  bool advance(StreamId id);
  bool advance_kernel(StreamId id);
  [[nodiscard]] Outlook outlook() const;

  SystemInfo info_;
  MachineOptions options_;
  AddressSpace memory_{info_.gpu_count()};
  Observers observers_;
  DeadlockDetector deadlocks_{options_.threads};
  std::deque<Queue> queues_;
  Cycles clock_;
  Time run_start_;
  std::uint64_t launched_warps_ = 0;
  std::uint64_t ended_warps_ = 0;
  std::uint64_t launches_ = 0;
  Activity activity_;
};

}  // namespace weft
