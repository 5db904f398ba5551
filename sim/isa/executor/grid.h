// A launched kernel, as the machine that runs it sees it: per warp, a stream of instructions.
// The executor produces the streams live; a trace file replays them.
#pragma once

#include <memory>
#include <optional>

#include "sim/core/units.h"
#include "sim/isa/decode/kernel.h"
#include "sim/isa/executor/lead.h"
#include "sim/isa/executor/rough_clock.h"
#include "sim/isa/warp/block_barrier.h"
#include "sim/isa/warp/memory_access.h"

namespace weft {
class AddressSpace;
}  // namespace weft

namespace weft::isa {

struct Dim3 {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  [[nodiscard]] std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  /// The coordinates of the `index`th point, with x counting fastest.
  [[nodiscard]] Dim3 point(std::uint64_t index) const {
    return {static_cast<unsigned>(index % x), static_cast<unsigned>(index / x % y),
            static_cast<unsigned>(index / x / y)};
  }
  [[nodiscard]] std::uint64_t index_of(Dim3 point) const {
    return (std::uint64_t{point.z} * y + point.y) * x + point.x;
  }
  friend bool operator==(const Dim3&, const Dim3&) = default;
};

/// A block's cluster, and its rank in that.
struct ClusterPlace {
  std::uint64_t cluster;
  unsigned rank;
};

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  Bytes dynamic_shared{};
  /// What a program has set aside of each SM's L1 for shared memory, even if the blocks need less.
  Bytes carveout{};
  /// The most blocks on an SM, where the carve-out or their barriers allow fewer than would fit.
  std::optional<unsigned> block_limit{};
  /// The blocks that run together and reach each other's shared memory. It divides the grid.
  std::optional<Dim3> cluster{};

  [[nodiscard]] unsigned warps_per_block() const {
    return divide_up(static_cast<unsigned>(block.volume()), kWarpSize);
  }
  [[nodiscard]] std::uint64_t warps() const { return grid.volume() * warps_per_block(); }

  // Without clusters, each block counts as one.
  [[nodiscard]] unsigned cluster_blocks() const {
    return cluster ? static_cast<unsigned>(cluster->volume()) : 1;
  }
  [[nodiscard]] Dim3 clusters() const {
    return cluster ? Dim3{grid.x / cluster->x, grid.y / cluster->y, grid.z / cluster->z} : grid;
  }
  [[nodiscard]] ClusterPlace place_of(std::uint64_t index) const;
  /// The index of the block that starts `turn`th: cluster by cluster, and in each by rank.
  [[nodiscard]] std::uint64_t block_in_turn(std::uint64_t turn) const;
};

/// What one instruction did.
struct Step {
  const Instruction* next;  ///< Meaningless once the warp has exited.
  LaneMask lanes;           ///< Those that were active and whose guard held, or of its access.
  Outcome outcome;
  BarrierUse barrier{};  ///< If it waits or arrives.
  /// Says that no jump leads to `next`, for streams that do not keep their code in an array.
  bool falls_through = false;
};

/// How far a machine without timing lets a warp run.
struct Leeway {
  RoughClock& rough_clock;
  Beats end;           ///< From then on, it does nothing that another warp could see.
  Cycles first_cycle;  ///< What its first instruction reads of the clock. Each takes a cycle.
  /// If there is one, it may move the bytes of global accesses by itself.
  AddressSpace* memory;

  /// Waits for what the instruction needs, and counts it unless the warp is to stop before it. All
  /// streams go by this one rule, so that watching a run does not change its order.
  [[nodiscard]] bool admit(const Instruction& instruction) const {
    rough_clock.wait_for(instruction.control.wait_mask);
    if (rough_clock.time >= end && !instruction.modifiers.is_unseen) {
      return false;
    }
    ++rough_clock.time;
    return true;
  }
};

/// What several instructions in a row did. All but the last have continued, and left no bytes to
/// move.
struct Stretch {
  unsigned steps;
  const Instruction* last;  ///< Null if it has only stopped for its time.
  Step step;                ///< Then only `next` has a meaning.
};

/// Where a warp runs, which only special registers tell.
struct Seat {
  unsigned sm;
  unsigned slot;
};

/// Where the executor keeps a warp, for machines that load that into the host's cache in time.
struct WarpStorage {
  static constexpr std::size_t kStateBytes = 128;

  const std::byte* state = nullptr;
  const Lanes* rows = nullptr;
};

class BlockObserver;
class Registers;

/// One block that has started.
class BlockStream {
 public:
  virtual ~BlockStream() = default;

  /// Executes the warp's next instruction. A load or store describes itself in `access`.
  /// Throws KernelFault.
  virtual Step step(unsigned warp, Cycles clock, MemoryAccess& access) = 0;
  /// For machines without timing: any number of steps, starting at `next`.
  virtual Stretch run(unsigned warp, const Instruction& next, const Leeway& leeway,
                      MemoryAccess& access) {
    if (!leeway.admit(next)) {
      return {0, nullptr, {&next, 0, Outcome::Continues}};
    }
    return {1, &next, step(warp, leeway.first_cycle, access)};
  }
  /// For machines with timing, in the place of `step`: executes what can go into the warp's lead,
  /// up to an instruction that waits for one of the `held` scoreboards. Returns where it has
  /// stopped, or null if this stream never leads.
  virtual const Instruction* run_ahead(unsigned /*warp*/, unsigned /*held*/, Lead& /*lead*/) {
    return nullptr;
  }
  [[nodiscard]] virtual WarpStorage storage(unsigned /*warp*/) const { return {}; }
  /// For machines without timing: lets all asynchronous copies land.
  virtual void land_copies() {}
  /// These warps, which have waited at a barrier, may go on.
  virtual void resume(WarpMask /*warps*/) {}
  /// For machines that have SMs, before the warp's first step.
  virtual void seat(unsigned /*warp*/, Seat /*seat*/) {}
  /// Before the first step: shows the observer what happens within instructions.
  virtual void report_to(BlockObserver& /*observer*/) {}
  /// Null for a stream that has no data.
  [[nodiscard]] virtual const Registers* registers(unsigned /*warp*/) const { return nullptr; }
  /// Where the warp begins. Streams that bring their own code do not use the kernel's.
  virtual const Instruction* first(unsigned /*warp*/, const Kernel& kernel) {
    return kernel.instructions().data();
  }
};

class Grid {
 public:
  Grid(std::shared_ptr<const Kernel> kernel, const LaunchShape& shape)
      : kernel_(std::move(kernel)), shape_(shape) {}
  virtual ~Grid() = default;

  /// Blocks start in any order, but those of a cluster before any of them steps. The
  /// grid must outlive its blocks.
  virtual std::unique_ptr<BlockStream> start_block(std::uint64_t index) = 0;
  /// Whether one that has ended may be started again. Otherwise each is started once.
  [[nodiscard]] virtual bool can_restart_blocks() const { return false; }
  /// Reads from memory what all blocks need. If nobody calls this, the first block's start does.
  virtual void prepare() {}
  /// Whether several threads may start, step and destroy blocks at once, each thread different
  /// ones, with no effect that depends on their order. Global accesses are the machine's concern.
  [[nodiscard]] virtual bool is_thread_safe() const { return false; }
  /// Passes on what blocks have printed, in an order that no thread changes. None may run
  /// meanwhile.
  virtual void flush_printing() {}

  [[nodiscard]] const Kernel& kernel() const { return *kernel_; }
  [[nodiscard]] const std::shared_ptr<const Kernel>& shared_kernel() const { return kernel_; }
  [[nodiscard]] const LaunchShape& shape() const { return shape_; }

 private:
  std::shared_ptr<const Kernel> kernel_;
  LaunchShape shape_;
};

}  // namespace weft::isa
