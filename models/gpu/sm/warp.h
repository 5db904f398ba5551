// What an SM keeps about each resident warp and block. None of it is data: only times.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/base/account_id.h"
#include "models/gpu/sm/instruction_cache.h"
#include "models/gpu/warp_scheduler.h"
#include "models/memory/l1/pending_load.h"
#include "sim/isa/executor/grid.h"

namespace weft {

/// A warp's six dependence counters. An instruction raises one, and later ones wait until it is
/// clear.
class Scoreboards {
 public:
  /// Holds a scoreboard, or kNoScoreboard, until a known cycle.
  void hold_until(unsigned board, Cycles cycle) {
    clear_at_[board] = std::max(clear_at_[board], cycle);
  }
  /// Holds it until `release`, for a reply whose time is not known yet.
  void hold(unsigned board) {
    ++holds_[board];
    held_ |= 1U << board;
  }
  void release(unsigned board, Cycles cycle) {
    held_ &= ~((--holds_[board] == 0 ? 1U : 0U) << board);
    hold_until(board, cycle);
  }

  /// A bit for each that waits for a reply.
  [[nodiscard]] unsigned held() const { return held_; }
  /// When no more than `allowed` hold it, or never if that is not known yet.
  [[nodiscard]] Cycles down_to(unsigned board, unsigned allowed) const {
    return holds_[board] > allowed ? Cycles::never() : clear_at_[board];
  }

  /// When all in the mask are clear, or never if that is not known yet.
  [[nodiscard]] Cycles clear_at(unsigned mask) const {
    Cycles latest;
    isa::for_each_bit(mask, [&](unsigned board) { latest = std::max(latest, clear_at_[board]); });
    return (mask & held_) != 0 ? Cycles::never() : latest;
  }

 private:
  unsigned held_ = 0;
  // One spare entry takes kNoScoreboard, which saves every caller a test.
  std::array<Cycles, isa::kNoScoreboard + 1> clear_at_{};
  std::array<unsigned, isa::kNoScoreboard + 1> holds_{};
};

struct Warp;
struct RunningCluster;
struct RunningKernel;

/// What every issue needs comes first.
struct alignas(kHostLineBytes) ResidentBlock {
  std::unique_ptr<isa::BlockStream> stream;
  AccountId account = AccountId::None;
  std::array<std::uint64_t, kPipes> issued{};  ///< Warp instructions, by pipe.
  RunningKernel* kernel = nullptr;
  RunningCluster* cluster = nullptr;
  Cycles start;
  unsigned rank = 0;
  bool has_released = false;  ///< The next kernel of its queue.
  std::vector<Warp*> warps;
  isa::BlockBarrier barrier;
  unsigned unfinished =
      0;  ///< Its warps, and what it has given the bulk copy unit or other blocks.
  /// How many copies or arrivals are under way for each phase that has any.
  std::map<isa::BarrierPhase, unsigned> open_phases;
  std::shared_ptr<InstructionCache::Code> code;
  std::uint64_t bulk_pieces = 0;
  Cycles stores_passed;  ///< When its last store has been through the L1.
};

/// What is left to do when the bytes of an asynchronous copy have arrived.
struct Landing {
  isa::PendingCopy* copy = nullptr;
  isa::BarrierPhase phase = isa::BarrierPhase::None;
  isa::BlockMask peers = 0;  ///< The other blocks that they then go to.
};

/// A global or local load. Those of one warp complete in order, and with them the arrivals and the
/// ends of groups that follow its asynchronous copies.
struct WarpLoad : PendingLoad {
  Warp* warp = nullptr;
  WarpLoad* younger = nullptr;
  unsigned scoreboard = 0;
  bool is_bulk = false;  ///< Then it is in no order, and has no scoreboard.
  Cycles earliest_end;
  Cycles after_reply;  ///< To read its lines out of the L1, once they are there.
  Landing landing;
};

struct alignas(kHostLineBytes) Warp {
  enum class State : std::uint8_t {
    Running,
    AtBarrier,
    AtFence,
    AwaitsGroups,
    AwaitsPhase,
    Exited
  };
  /// What `released` is the end of.
  enum class Hold : std::uint8_t { Fetch, Barrier, Fence, Sleep, Copies, Products };

  /// Unless something else holds it for longer.
  void hold_until(Cycles cycle, Hold reason) {
    hold = cycle >= released ? reason : hold;
    released = std::max(released, cycle);
  }

  /// Starts to load what its next instructions need into the host's cache.
  void prefetch_operands() const {
    constexpr unsigned kLongLead = 8;
    prefetch_bytes(block, 3 * kHostLineBytes);
    if (coming_rows == nullptr || lead.size() > kLongLead) {
      return;
    }
    prefetch_bytes(stream, 2 * isa::WarpStorage::kStateBytes);
    prefetch_bytes(storage.state, isa::WarpStorage::kStateBytes);
    for (const isa::Row row : coming_rows[(lead.size() != 0 ? after_lead : next) - code]) {
      prefetch(storage.rows[row]);
    }
  }

  const isa::Instruction* next = nullptr;
  ResidentBlock* block = nullptr;
  isa::BlockStream* stream = nullptr;  ///< Its block's.
  InstructionCache::Reader reader;
  unsigned index_in_block = 0;
  unsigned slot = 0;  ///< Among its SM's warps, which places its local memory.
  unsigned sub_core = 0;
  unsigned rank = 0;  ///< Among its sub-core's warps, by age.
  State state = State::Running;
  std::uint8_t memory_scoreboards = 0;  ///< Those that global or local accesses raised last.
  Hold hold = Hold::Fetch;
  bool polls = false;  ///< Whether its latest global read had system scope.
  bool may_lead = false;
  bool is_watched = false;  ///< By the FlipSampler.

  // When each condition for its next instruction is met.
  Cycles last_issue;
  Cycles stall_end;
  Cycles released;  ///< From a fetch, a barrier, a fence, a sleep or a wait for copies.
  Cycles ready;     ///< All of the above, and its scoreboards.

  // Null if it is replayed or observed.
  const isa::Instruction* code = nullptr;
  const isa::ComingRows* coming_rows = nullptr;
  isa::WarpStorage storage;
  const isa::Instruction* after_lead = nullptr;
  isa::Lead lead;

  Scoreboards scoreboards;

  /// At a fence: how many of its loads, the SM's stores and the SM's errands are unfinished, and
  /// the cost after.
  unsigned fence_parts = 0;
  Cycles fence_latency;

  const isa::Instruction* wait_for_groups = nullptr;
  isa::BarrierPhase awaited_phase = isa::BarrierPhase::None;

  WarpLoad* oldest_load = nullptr;
  WarpLoad* youngest_load = nullptr;
  Cycles loads_end;  ///< Of the latest that is not in that list.
};

}  // namespace weft
