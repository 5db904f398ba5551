// Telling warps that can never go on from those that are merely slow.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <vector>

#include "sim/isa/executor/grid.h"
#include "sim/memory/address.h"

namespace weft::isa {

/// What keeps a resident warp from ending.
struct StuckWarp {
  enum class Kind { AtBarrier, Parked, Loops };

  GpuId gpu;
  const Kernel* kernel;
  std::uint64_t block;
  Kind kind;
  const Instruction* instruction;  ///< Its barrier, its last read, or else its loop's branch.
  std::optional<Address> address;  ///< What it reads.
};

class BlockWatch;

/// Watches all of a machine's resident warps, in trials. Between trials it costs next to nothing.
///
/// A trial ends as soon as any warp stores, changes shared or local memory, reads the clock, starts
/// or exits. While none does, a warp that comes back to a state that it had before will loop for
/// ever, unless something outside the warps changes memory: ruling that out is the caller's part.
///
/// Blocks may start, run and end on several threads, though not while a LoopWatch is asked. What a
/// trial finds does not depend on the order in which they run.
class LoopWatch {
 public:
  /// The trial also ends when a warp has branched back `most_turns` times without repeating itself.
  void begin_trial(unsigned most_turns);
  /// For whoever has begun it.
  void close_trial() {
    end_trial();
    is_open_ = false;
  }
  void end_trial() {
    if (is_observing()) {  // Writing each time would take the line from the other threads.
      is_observing_.store(false, std::memory_order_relaxed);
    }
  }
  [[nodiscard]] bool in_trial() const { return is_observing() && !ran_out_of_turns_; }
  /// Whether nothing else has ended the trial.
  [[nodiscard]] bool ran_out_of_turns() const { return is_observing() && ran_out_of_turns_; }

  /// All resident warps, if the trial has shown every one of them to be stuck.
  /// `parked` is how many the machine's wait units hold.
  [[nodiscard]] std::optional<std::vector<StuckWarp>> stuck_warps(std::size_t parked) const;

 private:
  friend class BlockWatch;

  [[nodiscard]] bool is_observing() const { return is_observing_.load(std::memory_order_relaxed); }

  std::atomic<bool> is_observing_ = false;
  std::atomic<bool> ran_out_of_turns_ = false;
  bool is_open_ = false;
  unsigned most_turns_ = 0;
  /// Keeps the list's changes away from the flag, which every instruction reads.
  [[maybe_unused]] std::array<std::byte, 128> spacing_{};
  std::mutex blocks_mutex_;
  std::list<BlockWatch*> blocks_;
};

/// One block's part of the watch, which its executor keeps informed.
class BlockWatch {
 public:
  BlockWatch(LoopWatch& watch, GpuId gpu, const Grid& grid, std::uint64_t block);
  ~BlockWatch();
  BlockWatch(const BlockWatch&) = delete;
  BlockWatch& operator=(const BlockWatch&) = delete;

  [[nodiscard]] bool in_trial() const { return watch_.is_observing() && !ran_out_of_turns_; }

  /// Also once some warp has ended it. Unlike `in_trial`, this never changes while blocks run.
  [[nodiscard]] bool is_trial_open() const { return watch_.is_open_; }

  // These are to be called at all times.
  void note_progress() { watch_.end_trial(); }
  void note_outcome(unsigned warp, const Instruction& instruction, Outcome outcome);
  void note_release(WarpMask from_barrier);
  void note_wait(unsigned warp, const Instruction& instruction, Address address);

  /// To be called after each instruction of a trial. `state` is a hash of all that the warp holds.
  void observe(unsigned warp, const Instruction& instruction, const Step& step,
               const MemoryAccess& access, const std::function<std::uint64_t()>& state);

 private:
  friend class LoopWatch;

  struct Read {
    const Instruction* instruction = nullptr;
    std::optional<Address> address;
  };

  /// Brent's search for a cycle: a state is kept for ever longer stretches, until it comes back.
  struct Trial {
    bool has_issued = false;
    unsigned turns = 0;
    unsigned repeats = 0;
    const Instruction* branch = nullptr;
    std::uint64_t state = 0;
    Read read;
  };

  struct Warp {
    bool has_exited = false;
    const Instruction* barrier = nullptr;  ///< The one that it waits at.
    Read wait;
    Trial trial;
  };

  void turn(Trial& trial, const Instruction& branch, const std::function<std::uint64_t()>& state);
  /// Returns false at the first warp that is not known to be stuck.
  bool add_stuck_warps(std::vector<StuckWarp>& stuck) const;

  LoopWatch& watch_;
  std::list<BlockWatch*>::iterator entry_;
  bool ran_out_of_turns_ = false;
  GpuId gpu_;
  const Kernel& kernel_;
  std::uint64_t block_;
  std::vector<Warp> warps_;
};

}  // namespace weft::isa
