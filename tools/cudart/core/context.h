#pragma once

#include <functional>

#include "sim/trace/recording.h"
#include "tools/cudart/core/allocations.h"
#include "tools/cudart/core/copies.h"
#include "tools/cudart/core/events.h"
#include "tools/cudart/core/modules.h"
#include "tools/cudart/core/reporter.h"
#include "tools/cudart/core/thread_state.h"
#include "tools/cudart/core/turns.h"
#include "tools/cudart/core/visible_devices.h"
#include "tools/experiment/experiment.h"

namespace weft::cudart {

/// What a program may set for each GPU.
struct DeviceSettings {
  unsigned flags = 0;
  /// By `cudaLimit`: stack, printf buffer, heap, two of dynamic parallelism, L2 fetch, persisting
  /// L2.
  std::array<std::size_t, 7> limits{1024, 8'650'752, 8U << 20, 2, 2048, 64, 0};
  int cache_preference = 0;

  [[nodiscard]] Bytes stack_limit() const { return Bytes{limits[0]}; }
};

/// The process's simulated machine, and all that CUDA keeps beside it.
///
/// It is made by the first call and never destroyed: programs call CUDA from their own destructors.
class Context {
 public:
  using Body = std::function<void(Context&)>;

  /// Runs one of CUDA's calls: with the lock, and with exceptions turned into its status. After a
  /// kernel's fault it only returns that fault's.
  static Status call(const Body& body);
  /// The same for a call that needs no working GPU.
  static Status ask(const Body& body);
  /// Says by name that something is not simulated, and fails.
  static Status refuse(const std::string& what);
  /// Writes the last report, if there was any call.
  static void finish();

  Driver& driver() { return driver_; }
  [[nodiscard]] const SystemInfo& system() const { return machine_->info(); }
  Streams& streams() { return streams_; }
  Events& events() { return events_; }
  Allocations& allocations() { return allocations_; }
  Copies& copies() { return copies_; }
  Modules& modules() { return modules_; }
  Reporter& reporter() { return reporter_; }
  [[nodiscard]] const VisibleDevices& visible() const { return visible_; }

  /// Throws CallFailure if there is none of this number.
  [[nodiscard]] GpuId gpu(int ordinal) const;
  DeviceSettings& settings(GpuId gpu) { return settings_[index_of(gpu)]; }
  void reset(GpuId gpu);

  /// Passes on what kernels have printed, as CUDA does whenever the host has waited for them.
  void flush_printing();
  /// Runs the function, in a thread of its own, when the stream gets there.
  void add_callback(Stream& stream, std::function<void()> function);
  /// As `refuse`, from within a call.
  [[noreturn]] void unsupported(const std::string& what);

 private:
  using WallClock = std::chrono::steady_clock;

  explicit Context(const Path& exchange);
  static Context& of_process();
  static Status enter(const Body& body, bool needs_gpu);

  void switch_to(ThreadState& thread);
  void observe(Call& call);
  Status guarded(const std::function<void()>& work);
  Status on_fault(const KernelFault& fault);
  [[noreturn]] void stop_program(ExitStatus status, const Finding& finding);
  bool tick();
  void complete_work();
  /// The machine never runs again, and all calls fail with this status.
  void halt(Status status);
  void write_last_report();

  program::Request request_;
  Experiment experiment_;
  std::unique_ptr<trace::Recording> recording_;
  Turns turns_{1};
  MachineOptions options_;
  std::unique_ptr<Machine> machine_;
  CodeLibrary library_{Path{}};
  Driver driver_;
  VisibleDevices visible_{driver_.gpu_count()};
  Streams streams_;
  Events events_;
  Allocations allocations_;
  Copies copies_;
  Modules modules_;
  Reporter reporter_;
  std::vector<DeviceSettings> settings_;
  std::string printed_;
  Status sticky_ = Status::Success;
  unsigned threads_ = 0;
  unsigned calls_in_progress_ = 0;
  WallClock::time_point last_call_ = WallClock::now();
  bool has_unreported_work_ = false;
};

}  // namespace weft::cudart
