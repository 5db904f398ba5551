// What a host program asks of a machine, as plain data. What cannot be data has a name here, which
// the machine looks up in the HostProgram.
#pragma once

#include <type_traits>
#include <variant>

#include "sim/memory/advice.h"
#include "sim/memory/allocation_map.h"
#include "sim/memory/fill_value.h"
#include "sim/memory/strided.h"
#include "sim/runtime/runtime.h"

namespace weft {

/// Each program numbers its own.
enum class GridId : std::uint64_t {};
enum class CallbackId : std::uint64_t {};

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
  std::optional<FillValue> fill{};
};

struct LaunchCommand {
  GridId grid{};
  int priority = 0;  ///< The blocks of a kernel with a higher one start first.
  /// It may start once every block of a kernel just before it in its queue has allowed that.
  bool starts_early = false;
  std::optional<CollectiveTag> collective{};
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
  /// For the last two the host has touched the pages, and pays for each fault.
  enum class Cause : std::uint8_t { Prefetch, HostWrites, HostReads };

  Allocation range;  ///< As kernels name it.
  Location to;
  Cause cause = Cause::Prefetch;
};

/// Holds its queue while the host runs a function.
struct CallbackCommand {
  CallbackId function{};
};

using Command = std::variant<CopyCommand, LaunchCommand, RecordCommand, WaitCommand, MigrateCommand,
                             CallbackCommand>;

/// What a command is to a graph's launch.
enum class GraphRole : std::uint8_t {
  None,
  /// The host hands it over, and it then goes the way of a stream's command. It never blocks.
  Piece,
  /// It follows only work of the same GPU's SMs, which starts it without the host or the front end.
  Chained
};

namespace call {

struct Allocate {
  GpuId gpu;
  Bytes size;
};
/// Pinned memory.
struct MapHost {
  Address start;
  Bytes size;
  Address place;  ///< In the host's window, where kernels find it.
};
struct UnmapHost {
  Address place;
};
struct Free {
  Address start;
};
/// The bytes of all managed memory. It comes once, before any use of them.
struct MapManaged {
  Address start;
  Bytes size;
};
// These three name managed memory as kernels do.
struct AllocateManaged {
  Allocation allocation;
};
struct FreeManaged {
  Allocation allocation;
  Allocation unshared;  ///< The pages of 4 KiB that no other allocation has a part of.
};
struct Advise {
  Allocation range;
  AdviceKind kind;
  Location place;
};
/// Puts a GPU's memory behind addresses of the multicast window, or without a target takes it away.
struct BindMulticast {
  Allocation range;
  GpuId gpu;
  std::optional<Address> target;
};
/// Queues are numbered in the order of their creation.
struct CreateQueue {
  GpuId gpu;
};
struct Submit {
  StreamId queue;
  Command command;
  bool is_implied = false;  ///< Whether it is a part of another call, which pays for it.
  GraphRole role = GraphRole::None;
};
/// The host's work on a graph, or on so many of its nodes.
struct Graph {
  /// A launch's commands follow as calls of their own. Traces keep these numbers.
  enum class Step : std::uint8_t { Edit, Instantiate, Update, Upload, Launch };

  Step step;
  std::uint32_t nodes = 0;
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
/// Opens or closes a range. It takes no time.
struct Mark {
  RangeId range;
  bool opens;
};
/// It takes no time.
struct NameCollective {
  CollectiveNote note;
};

}  // namespace call

/// One API call of the host program. A trace stores these, and a replay performs them again.
using Call =
    std::variant<call::Allocate, call::Free, call::MapHost, call::UnmapHost, call::MapManaged,
                 call::FreeManaged, call::CreateQueue, call::Submit, call::Synchronize, call::Query,
                 call::Idle, call::SwitchThread, call::HostWork, call::Other, call::BeginRun,
                 call::Sleep, call::Mark, call::AllocateManaged, call::Advise, call::Graph,
                 call::NameCollective, call::BindMulticast>;

static_assert(std::is_trivially_copyable_v<Call>, "a call must survive being sent as bytes");

}  // namespace weft
