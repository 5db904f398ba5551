// What observers see. An event and all that it points to last only for the call, except kernels
// and their instructions, which last as long as their `shared_kernel`. Times count from the start
// of the simulation.
#pragma once

#include <span>
#include <string_view>

#include "sim/isa/executor/grid.h"
#include "sim/memory/line.h"
#include "sim/runtime/activity.h"
#include "sim/runtime/call.h"

namespace weft {

/// A kernel's launch.
struct LaunchInfo {
  const isa::Grid* grid = nullptr;
  GpuId gpu{};
  std::uint64_t number = 0;  ///< Counted from 0, in the order of the calls.
  bool is_timed = true;      ///< If not, it lies outside the region, and no events come from it.
};

/// The host program makes a call, which the machine is about to perform.
struct CallEvent {
  const Call& call;
  const LaunchInfo* launch;  ///< Null unless it is one.
  std::string_view range{};  ///< The name of the one that it opens or closes.
};

/// A warp has executed an instruction. A bulk copy has an event for each piece.
struct InstructionEvent {
  const LaunchInfo& launch;
  std::uint64_t block;
  unsigned warp;  ///< In its block.
  unsigned sm;    ///< Zero on the functional backend.
  Cycles cycle;
  const isa::Instruction& instruction;
  isa::LaneMask lanes;  ///< Those that were active and whose guard held.
  /// Each lane's address. Null unless some lane loads, stores or does an atomic.
  const isa::MemoryAccess* access;
};

/// A sub-core has issued an instruction.
struct IssueEvent {
  struct Stall {
    std::string_view reason;  ///< The name of its `stall.` counter.
    Cycles cycles;
  };

  const isa::Grid& grid;
  GpuId gpu;
  unsigned sm;
  unsigned warp;  ///< Its slot in the SM.
  Cycles cycle;
  const isa::Instruction& instruction;
  std::span<const Stall> stalls;  ///< What the warp has waited for since its last instruction.
  Bytes global_bytes;             ///< What its threads ask of global and local memory.
};

/// The instruction that an access comes from, at the moment of its issue.
struct AccessSite {
  GpuId gpu{};
  unsigned sm = 0;
  const isa::Kernel* kernel = nullptr;  ///< Null where it is not known.
  const isa::Instruction* instruction = nullptr;
  Time time;
};

enum class AccessKind : std::uint8_t { Read, Write, Atomic };

/// Names an SM's stores and atomics, in the order of their issue.
class StoreId {
 public:
  /// Of a write that comes from no SM.
  constexpr StoreId() = default;
  /// The one before the SM's first.
  constexpr StoreId(GpuId gpu, unsigned sm)
      : value_((std::uint64_t{index_of(gpu) + 1} << kSmBits | sm) << kNumberBits) {}

  constexpr StoreId& operator++() {
    ++value_;
    return *this;
  }
  [[nodiscard]] constexpr bool is_of_an_sm() const { return value_ != 0; }
  /// Whether `other` is this one, or an earlier one of the same SM.
  [[nodiscard]] constexpr bool follows(StoreId other) const {
    return (value_ ^ other.value_) >> kNumberBits == 0 && value_ >= other.value_;
  }

 private:
  static constexpr unsigned kSmBits = 10;
  static constexpr unsigned kNumberBits = 46;

  std::uint64_t value_ = 0;
};

/// An access to one line of global or local memory has reached a stage of its way.
struct AccessEvent {
  enum class Stage : std::uint8_t {
    Issue,     ///< An SM has coalesced it, and hands it to its L1.
    Effect,    ///< An L2 slice or the host's memory carries it out. Copies' accesses come too.
    Delivery,  ///< The bytes of a weak load reach its registers, perhaps a few lanes at a time.
  };

  Stage stage;
  AccessKind kind;
  Address line;
  ByteMask bytes;
  /// The line's bytes as stored, as a write's or an atomic's effect leaves them, or as delivered.
  /// Otherwise null, and for local memory and in a replay. Only those in `bytes` may be read.
  const std::byte* data;
  Time time;
  AccessSite site{};            ///< Not at the effect.
  std::optional<GpuId> home{};  ///< At the effect: the GPU of the slice, or none for the host.
  StoreId store{};  ///< At the effect, the latest of the stores that have merged on their way.
  /// At the delivery: the part that had a copy, unless that was the L1 or there was none.
  std::string_view answered_by{};
  /// At a write's or an atomic's effect, if there are `data`: what those bytes were before.
  const std::byte* replaced = nullptr;
};

/// One direction of a link carries a payload, in one packet or more.
struct PacketEvent {
  std::size_t wire;  ///< Its place among the result's `links`.
  std::string_view from;
  std::string_view to;
  Address address;
  Bytes data;
  Bytes on_wire;  ///< With the packets' overhead.
  Interval sending;
};

/// A queue has finished a command.
struct CommandEvent {
  StreamId queue;
  GpuId gpu;
  const Command& command;
  const isa::Grid* grid;  ///< Null unless it is a launch.
  Interval when;          ///< From its turn to its end.
};

}  // namespace weft
