// What lies beneath the driver: command queues that know nothing of handles, listings or traces.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include "sim/isa/executor/loop_watch.h"
#include "sim/memory/sparse_store.h"
#include "sim/memory/strided.h"
#include "sim/os/worker_pool.h"
#include "sim/runtime/activity.h"
#include "sim/runtime/host_threads.h"
#include "sim/runtime/runtime.h"

namespace weft {

/// The moment at which a queue has finished its first `commands` commands.
struct QueuePosition {
  StreamId queue{};
  std::uint64_t commands = 0;
};

struct CopyCommand {
  Strided to;
  Strided from;
  Bytes size;
  bool pageable = false;      ///< Whether its host side is out of a copy engine's reach.
  bool through_host = false;  ///< Between two GPUs, even if they could reach each other.
  /// For a memset: the value that it writes. It reads nothing, and `from` is the same as `to`.
  std::optional<std::byte> fill{};
};

struct LaunchCommand {
  std::shared_ptr<isa::Grid> grid;
  int priority = 0;  ///< The blocks of a kernel with a higher one start first.
};

/// Notes the time.
struct RecordCommand {
  /// As in CUDA's legacy default stream, whose events are not left to a copy engine.
  bool follows_handover = false;
  /// An event that is only waited for costs its queue nothing.
  bool is_timed = true;
};

struct WaitCommand {
  QueuePosition until;
};

/// Brings managed pages to a GPU or to the host.
struct MigrateCommand {
  PageRange pages;
  std::optional<GpuId> to;
  bool on_faults = false;  ///< Whether the host has touched them, and pays for each fault.
};

/// Holds its queue while the host runs a function.
struct CallbackCommand {
  /// Starts the function, if it has not yet. It is asked again until it says that it has ended.
  std::function<bool()> has_ended;
};

using Command = std::variant<CopyCommand, LaunchCommand, RecordCommand, WaitCommand, MigrateCommand,
                             CallbackCommand>;

namespace call {

struct Allocate {
  GpuId gpu;
  Bytes size;
};
/// Pinned memory, which the machine places in the host's window.
struct MapHost {
  std::span<std::byte> buffer;
};
struct UnmapHost {
  Address place;
};
struct Free {
  Address start;
};
/// The bytes of all managed memory. It comes once, before any use of them.
struct MapManaged {
  std::span<std::byte> bytes;
  /// To be told of each page that moves from the host to a GPU.
  std::function<void(std::uint32_t page)> on_leaving_host;
};
struct FreeManaged {
  PageRange pages;
};

/// Queues are numbered in the order of their creation.
struct CreateQueue {
  GpuId gpu;
};
struct Submit {
  StreamId queue;
  Command command;
  bool is_implied = false;  ///< Whether it is a part of another call, which pays for it.
};
struct Synchronize {
  QueuePosition until;
};
/// What the host program does between two calls.
struct HostWork {
  Time duration;
};
/// The host sleeps, and the GPUs go on.
struct Sleep {
  Time duration;
};
/// Asks after work that is under way, without waiting for it.
struct Query {
  std::optional<QueuePosition> about{};
};
/// Lets a little time pass, in which the host makes no call.
struct Idle {};
/// The calls that follow come from this thread, which has a clock of its own. The first is 0.
struct SwitchThread {
  unsigned thread;
};
/// Any other call, which only takes the host's time.
struct Other {};
struct BeginRun {};

}  // namespace call

/// One API call of the host program. A trace stores these, and a replay performs them again.
using Call = std::variant<call::Allocate, call::Free, call::MapHost, call::UnmapHost,
                          call::MapManaged, call::FreeManaged, call::CreateQueue, call::Submit,
                          call::Synchronize, call::Query, call::Idle, call::SwitchThread,
                          call::HostWork, call::Other, call::BeginRun, call::Sleep>;

struct Progress {
  std::optional<Time> time;
  std::uint64_t warp_instructions = 0;
};

struct MachineOptions {
  /// False in a replay, whose addresses have no bytes behind them.
  bool moves_data = true;
  /// Whether to keep a span for every use of the host, an engine or a link.
  bool keeps_timeline = false;
  /// Whether to tally each instruction, and to sample the use of each GPU's parts.
  bool keeps_detail = false;
  /// Whether to look for stale reads, which makes the run slower but changes no time.
  bool diagnoses = false;
  /// Whether to time only enough of each large grid to extrapolate the rest.
  bool samples = false;
  /// Perturbs latencies, in the same way for the same seed.
  std::optional<std::uint64_t> jitter_seed{};
  Time max_time = Time::never();
  /// Called often while the machine runs. It may throw to end the run.
  std::function<void(const Progress&)> on_progress{};
  /// For a host program that may have several. It must outlive the machine.
  HostThreads* threads = nullptr;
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

  /// A GPU's bytes, for what a driver reads and writes outside simulated time.
  virtual SparseStore& store(GpuId gpu) = 0;

  /// Returns when the real call would. Throws KernelFault, Deadlock and LimitError.
  virtual void perform(const Call& call) = 0;

  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual bool has_reached(QueuePosition position) const = 0;
  /// When the RecordCommand that ends at this position ran, if it has.
  [[nodiscard]] virtual std::optional<Time> recorded_time(QueuePosition position) const = 0;
  /// All that has happened since BeginRun.
  [[nodiscard]] virtual Activity activity() const = 0;
};

}  // namespace weft
