#pragma once

#include <boost/container/small_vector.hpp>
#include <list>
#include <string_view>
#include <vector>

#include "sim/isa/executor/block_observer.h"
#include "sim/isa/executor/faults.h"
#include "sim/isa/executor/live_grid.h"
#include "sim/isa/executor/place_cache.h"
#include "sim/isa/executor/texel_read.h"
#include "sim/isa/semantics/registers.h"
#include "sim/isa/warp/access_forms.h"
#include "sim/isa/warp/memory_barrier.h"
#include "sim/isa/warp/tile_walk.h"

namespace weft::isa {

/// The executor: one block's registers, shared and local memory, and place in the code.
/// It knows nothing of time. Each group of private methods has a file of its own.
class LiveBlock final : public BlockStream {
 public:
  LiveBlock(const LiveGrid& grid, std::uint64_t index, std::shared_ptr<ClusterMemory> cluster,
            unsigned rank);

  Step step(unsigned warp, Cycles clock, MemoryAccess& access) override;
  Stretch run(unsigned warp, const Instruction& next, const Leeway& leeway,
              MemoryAccess& access) override;
  const Instruction* run_ahead(unsigned warp, unsigned held, Lead& lead) override;
  [[nodiscard]] WarpStorage storage(unsigned warp) const override;
  void report_to(BlockObserver& observer) override { observer_ = &observer; }
  [[nodiscard]] const Registers* registers(unsigned warp) const override {
    return &warps_[warp].registers;
  }
  void land_copies() override;
  void resume(WarpMask warps) override { watch_.note_release(warps); }
  void seat(unsigned warp, Seat seat) override {
    warps_[warp].seat = seat;
    is_on_sm_ = true;
  }

 private:
  /// The data of an asynchronous copy, or of an access to other blocks, wait here on their way.
  struct Copy final : PendingCopy {
    /// What it does to a barrier, after its data have landed.
    struct Signal {
      std::uint32_t barrier;
      std::uint32_t amount;
    };

    void land_in(unsigned rank) override { block->land_in(*this, rank); }
    void finish() override { block->finish(*this); }

    std::array<Lanes, 4> data;
    Lanes targets;       ///< These and the barriers' addresses name a block of the cluster too.
    LaneMask lanes = 0;  ///< Those that reach shared memory.
    unsigned bytes = 0;
    BlockMask receivers = 0;  ///< Of a bulk load, which lands in these blocks instead.
    boost::container::small_vector<Signal, 1> signals;
    BarrierAction action = BarrierAction::Complete;
    BarrierPhase phase = BarrierPhase::None;  ///< Until it has landed in its own block.

    // For what comes from global memory.
    Lanes kept_bytes;
    std::uint16_t filler = 0;  ///< Takes the place of the rest.
    bool rounds_to_tf32 = false;

    /// Else it is a load, a store or an atomic, as its instruction says.
    bool is_access = false;
    bool sign_extends = false;
    AtomicOperation atomic{};
    std::vector<Lanes> expected;
    LoadTarget result;

    LiveBlock* block = nullptr;
    const Instruction* instruction = nullptr;
    unsigned first_thread = 0;
    std::list<Copy>::iterator entry;
  };

  struct alignas(64) Warp {
    Warp(std::span<Lanes> rows, std::span<const Lanes> literals, LaneMask lanes, Seat place)
        : registers(rows, literals),
          convergence(lanes),
          first_thread(place.slot * kWarpSize),
          seat(place) {}

    Registers registers;
    Convergence convergence;
    unsigned first_thread;
    Seat seat;
    const Instruction* barrier = nullptr;  ///< The last that its lanes have reached.
    BarrierUse barrier_use{};
    std::uint32_t barrier_result = 0;
    // For an instruction that takes several steps.
    std::uint32_t bulk_bytes_done = 0;
    std::unique_ptr<TileWalk> tile;
    LaneMask lanes_sent = 0;

    LaneMask asleep = 0;                  ///< Those that have let other paths run meanwhile.
    std::vector<std::uint64_t> wake_ups;  ///< Their times in nanoseconds, by a path's lowest lane.

    [[nodiscard]] unsigned index() const { return first_thread / kWarpSize; }
  };

  /// The threads that have reached a barrier which reduces, and those whose predicate held.
  struct Tally {
    unsigned threads = 0;
    unsigned votes = 0;
  };

  static LaneMask written_by(const Instruction& instruction, LaneMask lanes) {
    return instruction.modifiers.uniform ? kAllLanes : lanes;
  }

  // live_block.cpp
  [[gnu::always_inline]] Step execute(unsigned warp, Cycles clock, MemoryAccess& access);
  [[gnu::noinline]] Step execute_beyond_registers(Warp& warp, const Instruction& instruction,
                                                  Cycles clock, MemoryAccess& access,
                                                  LaneMask lanes);
  Step execute_in_trial(unsigned warp, Cycles clock, MemoryAccess& access);
  [[nodiscard]] std::size_t hash_of_warp(unsigned warp) const;
  void read_special(Warp& warp, const Instruction& instruction, LaneMask lanes, Cycles clock);
  [[nodiscard]] std::uint64_t nanoseconds_at(Cycles clock) const;
  [[noreturn]] void fault(const Warp& warp, unsigned lane, std::string_view problem,
                          ThreadFault::Kind kind = ThreadFault::Kind::Other) const;

  template <class Finding>
  void report(const std::function<void(const Finding&)>& to, const Finding& finding) const {
    observer_ != nullptr ? observer_->on_finding([&to, finding] { to(finding); }) : to(finding);
  }

  // live_runs.cpp
  /// Executes all the arithmetic from `next` on. Returns how much that was.
  [[gnu::always_inline]] static unsigned run_arithmetic(Warp& warp, const Instruction*& next,
                                                        RoughClock& rough_clock);
  /// Returns false, to no effect, if the instruction must go the long way.
  [[gnu::always_inline]] bool access_directly(Warp& warp, const Instruction& instruction,
                                              LaneMask lanes, const Leeway& leeway);

  // live_control.cpp
  void take_branch(Warp& warp, const Instruction& instruction, LaneMask lanes) const;
  Step control(Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// For a step after which other lanes may run.
  Step observed(const Warp& warp, const Instruction& instruction, const Step& step);
  Outcome steer(Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// Returns the nanoseconds for which the whole warp is to sleep.
  std::uint32_t sleep(Warp& warp, const Instruction& instruction, LaneMask lanes, Cycles clock);
  void jump_through_register(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void reach_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void count_at_barriers(Warp& warp, const Instruction& instruction, Outcome outcome);

  // live_memory.cpp
  /// The commonest of them by a short way. Returns false, to no effect, for any other access.
  bool access_plainly(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// What a plain access to shared memory or to constants may reach.
  [[nodiscard]] PlacedBytes own_bytes(const Instruction& instruction) const;
  /// Returns false if the instruction has more to do, and is to run again.
  bool access_memory(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void access_space(Warp& warp, const Instruction& instruction, Space space, MemoryAccess& access);
  void access_generic(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// Its addresses, its size and its registers.
  void describe_access(Warp& warp, const Instruction& instruction, MemoryAccess& access) const;
  void compute_addresses(const Warp& warp, const Instruction& instruction,
                         MemoryAccess& access) const;
  /// Serves the lanes that read the kernel's parameters by address, and takes them out.
  void read_parameters(const Warp& warp, MemoryAccess& access) const;
  static LaneMask lanes_in(Space space, const MemoryAccess& access);
  static void apply_shared_atomic(const Instruction& instruction, const MemoryAccess& access,
                                  std::byte* shared);
  void query_space(Warp& warp, const Instruction& instruction, LaneMask lanes);
  static void prepare_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void place_atomic(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// Checks the addresses, and turns them into the machine's.
  void place_global(const Warp& warp, bool is_atomic, MemoryAccess& access);
  void place_lane(const Warp& warp, bool is_atomic, MemoryAccess& access, unsigned lane) const;
  /// Checks an access to shared memory, and shows it to the observer.
  void reach_shared(const Warp& warp, const MemoryAccess& access);
  /// Takes out the lanes beyond `size`, which read zeros and write nothing. Returns all lanes.
  LaneMask drop_strays(const Warp& warp, Space space, MemoryAccess& access, std::size_t size) const;
  /// Returns the lanes that miss `own`.
  LaneMask report_strays(const Warp& warp, Space space, const MemoryAccess& access,
                         const Allocation& own) const;
  /// For the spaces whose addresses run from zero to `size`.
  void check_within(const Warp& warp, const MemoryAccess& access, std::size_t size,
                    std::string_view space) const;
  void check_alignment(const Warp& warp, const MemoryAccess& access, unsigned lane) const;

  // live_copies.cpp
  void start_copy(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  bool continue_bulk_copy(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  Copy& new_copy(const Warp& warp, MemoryAccess& access);
  void read_in_bulk(Warp& warp, const Instruction& instruction, std::uint32_t barrier, Copy& copy,
                    MemoryAccess& access);
  void read_from_global(const Warp& warp, Copy& copy, MemoryAccess& access);
  void write_to_global(Warp& warp, const Instruction& instruction, Copy& copy,
                       MemoryAccess& access);
  void check_shared_side(const Warp& warp, const Copy& copy, const MemoryAccess* source);
  /// In all blocks, and to its end.
  void land(Copy& copy);
  void land_in(Copy& copy, unsigned rank);
  static void write_items(const Copy& copy, LaneMask lanes, std::byte* memory);
  void finish(Copy& copy);
  /// Where the machine has no timing, a wait for copies ends them.
  void await_copies();

  // live_tiles.cpp
  bool continue_tile(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  TileWalk begin_tile(Warp& warp, const Instruction& instruction);
  [[nodiscard]] TensorMap read_tensor_map(const Warp& warp, const Instruction& instruction) const;
  void read_tile_piece(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void write_tile_piece(Warp& warp, const Instruction& instruction, MemoryAccess& access);

  // live_cluster.cpp
  [[nodiscard]] bool has_peers() const { return offset_bits_ != ~0U; }
  /// Most instructions reach their own block's shared memory, whichever their address names.
  [[nodiscard]] std::uint32_t offset_of(std::uint64_t address) const {
    return static_cast<std::uint32_t>(address) & offset_bits_;
  }
  [[nodiscard]] LaneMask lanes_elsewhere(const MemoryAccess& access, LaneMask among) const;
  /// For a generic access. Returns false if the instruction is to run again.
  bool access_in_cluster(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void store_asynchronously(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void arrive_elsewhere(Warp& warp, const Instruction& instruction, LaneMask lanes,
                        MemoryAccess& access);
  void copy_to_cluster(Warp& warp, const Instruction& instruction, std::uint32_t from,
                       std::uint32_t barrier, MemoryAccess& access);
  /// Turns the access into a copy.
  Copy& send(const Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// Lands it in its own block, and in the others unless that is the machine's job.
  void dispatch(Copy& copy, MemoryAccess& access);
  void add_signal(const Warp& warp, unsigned lane, Copy& copy, Copy::Signal signal,
                  MemoryAccess& access) const;
  /// Checks an address in any block, and adds that block to the access's peers.
  void reach_cluster(const Warp& warp, unsigned lane, std::uint32_t address, unsigned bytes,
                     MemoryAccess& access) const;
  static void perform(Copy& copy, LaneMask lanes, std::byte* memory);
  void report_ended_block(const Copy& copy, std::uint32_t address) const;

  // live_memory_barriers.cpp
  /// Returns false if the instruction is to run again.
  bool use_memory_barrier(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  bool use_own_barrier(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  bool test_phase(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  [[nodiscard]] std::uint64_t barrier_state(std::uint64_t address) const;
  void set_barrier_state(std::uint64_t address, std::uint64_t state);

  // live_matrices.cpp
  void move_matrices(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  Outcome multiply_in_group(Warp& warp, const Instruction& instruction, LaneMask lanes);
  void multiply_own_rows(Warp& warp, const Instruction& instruction);

  // live_textures.cpp
  void use_texture_unit(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void read_texture(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  void access_surface(Warp& warp, const Instruction& instruction, MemoryAccess& access);
  /// Null if the instruction cannot use it.
  [[nodiscard]] const Texture* texture_at(const Warp& warp, const Instruction& instruction,
                                          unsigned lane, std::uint32_t handle) const;

  // live_calls.cpp
  void call_by_address(Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// `number` is its address, less `kBuiltinWindow`. Returns its first instruction.
  [[nodiscard]] std::uint32_t start_of_function(const Warp& warp, unsigned lane,
                                                std::uint64_t number) const;
  /// Returns the line for a failed assertion.
  std::string call_builtin(Warp& warp, const Instruction& instruction, unsigned lane,
                           Builtin builtin);
  /// From a generic address, at once.
  void peek(const Warp& warp, unsigned lane, std::uint64_t address,
            std::span<std::byte> bytes) const;
  [[nodiscard]] std::string string_at(const Warp& warp, unsigned lane, std::uint64_t address) const;

  // What every step reads comes first, in one line of the host's cache.
  const Instruction* code_;
  const DirectAccess* direct_accesses_;
  std::vector<Warp> warps_;
  BlockWatch watch_;
  const LiveGrid& grid_;
  const AccessForms& forms_ = access_forms();
  std::span<std::byte> shared_;
  std::uint32_t offset_bits_;
  unsigned rank_;
  RegionCache regions_;
  PlaceCache places_;
  Dim3 coordinates_;
  BlockObserver* observer_ = nullptr;
  std::size_t local_bytes_;  ///< Per thread.
  std::vector<std::byte> local_;
  ZeroedRows rows_;
  /// Whoever runs the block counts too. This count is for reductions and deadlocks.
  BlockBarrier barriers_;
  WarpMask live_warps_;
  WarpMask waiting_warps_ = 0;
  std::array<Tally, kAllBarriers> tallies_{};
  std::shared_ptr<ClusterMemory> cluster_;
  std::list<Copy> copies_;  ///< Oldest first.
  bool is_on_sm_ = false;   ///< Then the machine lands its copies.
  std::unique_ptr<BlockTextures> textures_;
};

}  // namespace weft::isa
