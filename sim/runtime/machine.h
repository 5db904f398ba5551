// What lies beneath the driver: command queues that know nothing of handles, listings or traces.
#pragma once

#include <functional>
#include <memory>

#include "sim/isa/executor/loop_watch.h"
#include "sim/memory/address_space.h"
#include "sim/os/worker_pool.h"
#include "sim/runtime/activity.h"
#include "sim/runtime/call.h"
#include "sim/runtime/host_program.h"
#include "sim/runtime/host_threads.h"
#include "sim/runtime/region.h"
#include "sim/runtime/runtime.h"

namespace weft {

class Observer;

/// A queue that has commands.
struct QueueState {
  unsigned queue;
  GpuId gpu;
  std::uint64_t pending;
  std::string doing;  ///< Such as "waits for queue 2 on gpu1".
};

/// What a machine has yet to do.
struct Outlook {
  std::string host;  ///< What it does.
  std::vector<QueueState> queues;
  // Nobody knows what the program will launch later.
  std::uint64_t launched_warps = 0;
  std::uint64_t ended_warps = 0;
};

struct Progress {
  std::optional<Time> time;
  std::uint64_t warp_instructions = 0;
  std::function<Outlook()> outlook{};  ///< Only to be called at once.
};

struct MachineOptions {
  /// False in a replay, whose addresses have no bytes behind them.
  bool moves_data = true;
  /// Whether to keep a span for every use of the host, an engine or a link.
  bool keeps_timeline = false;
  /// Whether to tally each instruction, and to sample the use of each GPU's parts.
  bool keeps_detail = false;
  /// Whether to look for stale reads and races, which makes the run slower but changes no time.
  bool diagnoses = false;
  /// Whether to time only enough of each large grid to extrapolate the rest.
  bool samples = false;
  /// If it is set, nothing else is timed.
  std::optional<RegionOptions> region{};
  /// Perturbs latencies, in the same way for the same seed.
  std::optional<std::uint64_t> jitter_seed{};
  Time max_time = Time::never();
  /// Called often while the machine runs. It may throw to end the run.
  std::function<void(const Progress&)> on_progress{};
  /// For a host program that may have several. It must outlive the machine.
  HostThreads* threads = nullptr;
  /// Beside those that the config and the options above ask for. They must outlast its last call.
  std::vector<Observer*> observers{};
  /// The threads of this computer that do the simulating. Never null. They change no result.
  std::shared_ptr<WorkerPool> workers = std::make_shared<WorkerPool>();
};

/// A simulated system, with or without timing. It trusts its calls: the caller validates them.
class Machine {
 public:
  virtual ~Machine() = default;

  [[nodiscard]] virtual const SystemInfo& info() const = 0;

  /// Where running blocks report, so that the machine can tell a deadlock.
  virtual isa::LoopWatch& watch() = 0;

  /// The threads of this computer, which are free between calls.
  virtual WorkerPool& workers() = 0;

  /// Where pages live, and their bytes, which a driver may use outside simulated time.
  virtual AddressSpace& memory() = 0;

  /// Returns when the real call would. Throws KernelFault, Deadlock and LimitError.
  /// `program` has made the call. It may be asked about it during any later call, but not
  /// otherwise.
  virtual void perform(const Call& call, HostProgram& program) = 0;

  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual bool has_reached(QueuePosition position) const = 0;
  /// When the RecordCommand that ends at this position ran, if it has.
  [[nodiscard]] virtual std::optional<Time> recorded_time(QueuePosition position) const = 0;
  /// What managed pages take of the GPU's memory. Without timing they are nowhere.
  [[nodiscard]] virtual Bytes managed_bytes_on(GpuId /*gpu*/) const { return {}; }

  /// All that has happened since BeginRun.
  [[nodiscard]] virtual Activity activity() const = 0;
};

}  // namespace weft
