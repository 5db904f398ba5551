#pragma once

#include <functional>

#include "tools/cuda/core/base/thread_state.h"
#include "tools/cuda/core/code/modules.h"
#include "tools/cuda/core/devices/device_settings.h"
#include "tools/cuda/core/devices/visible_devices.h"
#include "tools/cuda/core/graphs/graphs.h"
#include "tools/cuda/core/host/callbacks.h"
#include "tools/cuda/core/host/host_waits.h"
#include "tools/cuda/core/host/program_threads.h"
#include "tools/cuda/core/host/spin_detector.h"
#include "tools/cuda/core/link/reception.h"
#include "tools/cuda/core/memory/allocations.h"
#include "tools/cuda/core/memory/copies.h"
#include "tools/cuda/core/memory/texture_objects.h"
#include "tools/cuda/core/memory/virtual_memory.h"
#include "tools/cuda/core/report/reporter.h"
#include "tools/cuda/core/streams/events.h"
#include "tools/experiment/experiment.h"

namespace weft::cuda {

/// All that CUDA keeps for a process, and its way to the run's machine, which it may also hold.
///
/// A face runs each of its entry points through `call` or `ask`. The rules that span several of the
/// parts here are functions in `calls`, which throw CallFailure as the parts do.
///
/// It is made by the first call and never destroyed: programs call CUDA from their own destructors.
class Context final : private clocks::SleepListener {
 public:
  using Body = std::function<void(Context&)>;

  /// Runs one of CUDA's calls: with the lock, and with exceptions turned into its status. After a
  /// kernel's fault it only returns that fault's.
  static Status call(const Body& body);
  /// The same for a call that needs no working GPU.
  static Status ask(const Body& body);
  /// Says by name that something is not simulated, and fails.
  static Status refuse(const std::string& what);
  /// As `add_callback`, but the function also runs if a fault comes first, and is told which.
  static Status call_back(Stream* stream, const std::function<void(Status)>& function);
  /// Resets the thread's GPU. That succeeds even after a fault, but the GPU is then lost.
  static Status reset_gpu();
  static bool has_started();
  /// Writes the last report, if there was any call.
  static void finish();
  /// For a process that has no program, and only holds the machine.
  static void serve_others();

  DriverLink& driver() { return driver_; }
  [[nodiscard]] const SystemInfo& system() const { return driver_.system(); }
  Streams& streams() { return streams_; }
  Events& events() { return events_; }
  Allocations& allocations() { return allocations_; }
  VirtualMemory& virtual_memory() { return virtual_memory_; }
  Copies& copies() { return copies_; }
  Arrays& arrays() { return arrays_; }
  TextureObjects& textures() { return textures_; }
  Modules& modules() { return modules_; }
  Graphs& graphs() { return graphs_; }
  Reporter& reporter() { return reporter_; }
  [[nodiscard]] const VisibleDevices& visible() const { return visible_; }

  /// Throws CallFailure if there is none of this number.
  [[nodiscard]] GpuId gpu(int ordinal) const;
  DeviceSettings& settings(GpuId gpu) { return settings_[index_of(gpu)]; }

  /// Waits for its work, and takes all that the program has on it.
  void reset(GpuId gpu);
  /// Passes on what kernels have printed, as CUDA does whenever the host has waited for them.
  void flush_printing();
  /// Runs the function, in a thread of its own, when the queue gets there.
  void add_callback(StreamId queue, std::function<void()> function);
  /// As `refuse`, from within a call.
  [[noreturn]] void unsupported(const std::string& what);

 private:
  using WallClock = std::chrono::steady_clock;

  /// Either the machine, with the channel that brings others to it, or the line to its holder.
  struct Connection {
    std::unique_ptr<HeldMachine> held{};
    std::optional<Channel> door{};
    std::unique_ptr<HolderLine> line{};
    bool has_program = true;
  };

  explicit Context(const Path& exchange);
  Connection connect(const Path& exchange);
  /// With the turn, once there is one context.
  void start();
  static Context& of_process();
  static Status enter(const Body& body, bool needs_gpu);

  void on_sleep(const clocks::Sleep& sleep) override;
  void on_waking(const clocks::Sleep& sleep) override;
  /// For a thread that is awake. A signal handler may have jumped out of its last sleep.
  void end_abandoned_sleep(const ThreadState& thread);

  void on_wait(clocks::Duration end) override;
  void on_wait_over() override;
  void on_reading() override;
  void note_pending_work();
  /// Takes one short step, and returns whether there is more to do.
  bool run_for_waits();
  /// Takes one short step for a program that has long made no call.
  void run_in_silence();

  /// Runs work that may pass simulated time, for one of the program's threads that has the turn.
  Status take_part(const std::function<void()>& work);
  void switch_to(ThreadState& thread);
  Status guarded(const std::function<void()>& work);
  Status on_halt(const MachineHalted& halted);
  [[nodiscard]] bool has_faulted() const {
    return sticky_ != Status::Success && sticky_ != Status::CudartUnloading;
  }
  [[noreturn]] void stop_program(ExitStatus status, const Finding& finding);
  bool tick();
  /// Takes one short step if the GPUs have to, and returns whether there is more to do.
  bool run_unasked();
  /// For how long no process has made a call, in real time.
  [[nodiscard]] WallClock::duration silence() const;
  void complete_work();
  /// All later calls fail with this status.
  void halt(Status status);
  void write_report(bool is_complete);
  void write_last_report();

  launcher::Request request_;
  Experiment experiment_;
  Reporter reporter_;
  ProgramThreads threads_;
  Connection connection_;
  HeldMachine* held_ = connection_.held.get();
  std::optional<Reception> reception_;
  DriverLink driver_;
  HostClock clock_;
  HostWaits waits_;
  SpinDetector spins_;
  VisibleDevices visible_{driver_.gpu_count()};
  Streams streams_;
  Events events_;
  Allocations allocations_;
  VirtualMemory virtual_memory_{driver_, allocations_, streams_};
  Copies copies_;
  Arrays arrays_{allocations_};
  TextureObjects textures_{driver_, arrays_};
  Modules modules_;
  Callbacks callbacks_{clock_, reporter_, [this] { flush_printing(); }};
  Graphs graphs_;
  std::vector<DeviceSettings> settings_;
  std::string printed_;
  Status sticky_ = Status::Success;
  unsigned callers_ = 0;  ///< The threads that have made calls.
  std::atomic<unsigned> calls_in_progress_ = 0;
  /// When the latest call ended: really, in simulated time, and on the program's clock.
  WallClock::time_point last_call_ = WallClock::now();
  WallClock::time_point last_wait_;  ///< When the GPUs last ran on for one.
  Time last_call_end_;
  std::atomic<clocks::Duration> quiet_since_{};
  bool has_unreported_work_ = false;
  bool has_exited_ = false;
};

}  // namespace weft::cuda
