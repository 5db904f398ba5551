// The interface that host programs are written against. Its ordering rules are CUDA's.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <type_traits>

#include "sim/memory/strided.h"
#include "sim/runtime/collective.h"
#include "sim/runtime/out_of_memory.h"
#include "sim/runtime/system_info.h"

namespace weft {

enum class StreamId : unsigned {};
enum class EventId : unsigned {};
enum class KernelId : unsigned {};
enum class GraphId : unsigned {};

/// A stretch of a host program's calls that `--region` can choose. Ranges may nest and overlap.
enum class RangeId : unsigned {
  Profiler  ///< As between cudaProfilerStart and cudaProfilerStop. The others have names.
};

using ArgumentBytes = std::span<const std::byte>;

/// Simulated time is counted in 64 bits of picoseconds, and this leaves room for the rest of a run.
constexpr Time kLongestHostWork = 1000_ms * 1'000'000;

/// Some GPUs, simulated or real.
///
/// A stream runs its commands in order; different streams run concurrently. Commands are
/// asynchronous, except that a copy to or from pageable memory returns only when that memory may
/// be used again. Whatever a runtime hands out lives until the runtime is destroyed.
class Runtime {
 public:
  virtual ~Runtime() = default;

  [[nodiscard]] virtual unsigned gpu_count() const = 0;
  [[nodiscard]] virtual const DeviceInfo& device(GpuId gpu) const = 0;
  /// Whatever access there is, is enabled.
  [[nodiscard]] virtual PeerAccess peer_access(GpuId from, GpuId to) const = 0;

  /// The address at which an atomic maximum changes nothing, but parks its warp until the word at
  /// `address` has reached the operand. Throws InputError on real cards, which have no wait unit.
  [[nodiscard]] virtual Address wait_address(Address address) const = 0;

  /// Throws OutOfMemory.
  virtual Address allocate(GpuId gpu, Bytes size) = 0;
  /// Host memory that copy engines reach directly, and kernels at the same address. All other host
  /// memory is pageable.
  virtual std::span<std::byte> allocate_pinned(Bytes size) = 0;
  /// Memory that the host and all GPUs use at the same address. Pages move to whoever touches them.
  virtual std::span<std::byte> allocate_managed(Bytes size) = 0;
  /// To be called before the host reads or writes managed memory, so that it pays for the faults.
  virtual void touch_on_host(std::span<const std::byte> managed) = 0;
  /// `module` is the name of the .cu file that holds the kernel.
  virtual KernelId load_kernel(GpuId gpu, std::string_view module, std::string_view name) = 0;
  /// How many blocks of this shape one SM holds at once.
  virtual unsigned blocks_per_sm(KernelId kernel, const isa::LaunchShape& shape) = 0;
  virtual StreamId create_stream(GpuId gpu) = 0;
  virtual EventId create_event(GpuId gpu) = 0;
  /// One that is only waited for, which costs its stream less.
  virtual EventId create_untimed_event(GpuId gpu) = 0;

  /// Between host and GPU, between two GPUs, or within one. Each side is an address, or some rows.
  virtual void copy(StreamId stream, const Strided& to, const Strided& from, Bytes size) = 0;
  virtual void launch(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                      std::span<const ArgumentBytes> arguments) = 0;
  /// Makes the event stand for all that has been submitted to the stream so far.
  virtual void record(StreamId stream, EventId event) = 0;
  /// Holds the stream's later commands until the event's latest recording, on any GPU, is reached.
  virtual void wait(StreamId stream, EventId event) = 0;
  virtual void synchronize(StreamId stream) = 0;
  /// Makes a graph of what `submit` copies, launches, records and waits for in these streams. None
  /// of it runs now. `submit` may be called again later, for the same commands.
  virtual GraphId capture(std::span<const StreamId> streams,
                          const std::function<void()>& submit) = 0;
  /// All of the graph follows the stream's earlier commands, and precedes its later ones.
  virtual void launch_graph(StreamId stream, GraphId graph) = 0;
  /// Stands for work of the host program's own, which otherwise takes no simulated time.
  virtual void keep_host_busy(Time duration) = 0;

  /// The time between two recorded events of one GPU, both of which have been reached.
  virtual Time elapsed(EventId from, EventId to) = 0;
  /// The host's clock.
  [[nodiscard]] virtual Time now() const = 0;
  /// Ends the set-up: results cover what follows. All streams must be idle.
  virtual void begin_run() = 0;

  // Ranges take no time, and mean nothing to a card.
  virtual RangeId range_named(std::string_view /*name*/) { return RangeId::Profiler; }
  virtual void open_range(RangeId /*range*/) {}
  virtual void close_range(RangeId /*range*/) {}
  /// Has reports name the next launch as a rank's part of a collective. Like a range, it is free.
  virtual void name_next_launch(const CollectiveNote& /*note*/) {}

  /// Calls `task` for each item below `count`, on the threads that a simulation has. It takes no
  /// simulated time, and is for work such as the reference.
  virtual void share_out(std::size_t count, const std::function<void(std::size_t)>& task) {
    for (std::size_t item = 0; item < count; ++item) {
      task(item);
    }
  }

  template <class... Arguments>
  void launch_with(StreamId stream, KernelId kernel, const isa::LaunchShape& shape,
                   const Arguments&... arguments) {
    static_assert((std::is_trivially_copyable_v<Arguments> && ...));
    const std::array<ArgumentBytes, sizeof...(Arguments)> bytes{
        std::as_bytes(std::span{&arguments, 1})...};
    launch(stream, kernel, shape, bytes);
  }
};

}  // namespace weft
