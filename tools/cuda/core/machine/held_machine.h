#pragma once

#include "sim/driver/driver.h"
#include "sim/os/worker_pool.h"
#include "tools/cuda/core/base/status.h"
#include "tools/cuda/core/machine/call_observer.h"
#include "tools/cuda/core/machine/shared_objects.h"
#include "tools/cuda/core/machine/standstills.h"
#include "tools/experiment/experiment.h"

namespace weft::cuda {

/// Ends any call that needs the machine, once that will never run again.
struct MachineHalted {
  Status status;
  // Only the first to hear of a fault gets these.
  std::string fault{};
  std::string assertions{};  ///< CUDA's own lines, one for each thread.
};

bool has_timing(const launcher::Request& request);

/// A run's one machine, in the process that holds it, with all that its users share.
///
/// It belongs to whoever has the turn.
class HeldMachine {
 public:
  /// All must outlive it. `program` is the process that `weftsim exec` has started.
  HeldMachine(const launcher::Request& request, Experiment& experiment, Turns& turns,
              Reporter& reporter, pid_t program);

  /// While one lives, a process is in a call of its program's. It needs no turn.
  class CallUnderWay {
   public:
    explicit CallUnderWay(HeldMachine& machine) : machine_(machine) { machine_.count_calls(1); }
    ~CallUnderWay() { machine_.count_calls(-1); }
    CallUnderWay(const CallUnderWay&) = delete;
    CallUnderWay& operator=(const CallUnderWay&) = delete;

   private:
    HeldMachine& machine_;
  };

  Machine& machine() { return *machine_; }
  WorkerPool& workers() { return *options_.workers; }
  /// That of the process which holds it, with its library.
  Driver& first_driver() { return driver_; }
  CodeLibrary& first_library() { return library_; }
  RunProcesses& processes() { return processes_; }
  Standstills& standstills() { return standstills_; }
  MachineClock& clock() { return clock_; }
  SleepBudget& sleep_budget() { return budget_; }
  PendingKernels& pending() { return pending_; }
  SharedObjects& shared() { return shared_; }
  Reporter& reporter() { return reporter_; }
  /// All processes that load the same code share it.
  std::shared_ptr<CubinModule> module_of(std::vector<std::byte> cubin);

  /// Runs work that may need the machine. A kernel's fault ends that of all processes, and becomes
  /// MachineHalted.
  auto run(const auto& work) {
    if (halted_) {
      throw MachineHalted{*halted_};
    }
    try {
      return work();
    } catch (const KernelFault& fault) {
      throw on_fault(fault);
    }
  }
  void halt(Status status);
  [[nodiscard]] bool is_halted() const { return halted_.has_value(); }
  /// Whether the queue's last command that a program ought to wait for has ended.
  [[nodiscard]] bool has_no_work(StreamId queue) const;
  [[nodiscard]] bool has_no_work() const;
  /// Names the kernels that will never end, if there are any. `why` is a part of the sentence.
  void report_dropped_kernels(std::string_view why);

  /// For a process that has ended, whose memory is freed once its work has too.
  void inherit(Driver& driver) { inherited_.push_back(&driver); }
  /// That takes time, so it is left to a process that wants memory.
  void free_inherited_memory();

  [[nodiscard]] std::uint64_t warp_instructions() const { return warp_instructions_; }
  /// Whether there has been a call since this was last asked.
  bool take_news() { return std::exchange(has_news_, false); }
  [[nodiscard]] launcher::Report results() const;

  [[nodiscard]] bool is_recording() const { return recording_ != nullptr; }
  /// Saves the trace, unless it is not whole. Throws InputError.
  void end_recording();

 private:
  void drop_recording(std::string_view why);
  void observe(const CallEvent& event);
  MachineHalted on_fault(const KernelFault& fault);
  void count_calls(int change);

  const launcher::Request& request_;
  Turns& turns_;
  Reporter& reporter_;
  std::unique_ptr<trace::Recording> recording_;
  CallObserver calls_{recording_, [this](const CallEvent& event) { observe(event); }};
  MachineClock clock_;
  RunProcesses processes_;
  SleepBudget budget_{pending_, reporter_};
  Standstills standstills_;
  MachineOptions options_;
  std::unique_ptr<Machine> machine_;
  CodeLibrary library_{Path{}};
  Driver driver_{*machine_, library_};
  PendingKernels pending_{*machine_};
  SharedObjects shared_;
  std::map<std::string, std::shared_ptr<CubinModule>> modules_;  ///< By their digests.
  std::map<StreamId, QueuePosition> work_ends_;
  std::vector<Driver*> inherited_;
  std::optional<Status> halted_;
  std::uint64_t warp_instructions_ = 0;  ///< As the machine last said.
  bool has_news_ = false;
  bool has_been_shared_ = false;
  std::mutex counting_;
  int calls_under_way_ = 0;
};

}  // namespace weft::cuda
