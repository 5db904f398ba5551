#include "sim/isa/executor/loop_watch.h"

#include <algorithm>
#include <bit>

namespace weft::isa {
namespace {

// The first repeat may still rest on a load from before the trial.
constexpr unsigned kRepeatsForProof = 2;

}  // namespace

void LoopWatch::begin_trial(unsigned most_turns) {
  is_observing_ = is_open_ = true;
  ran_out_of_turns_ = false;
  most_turns_ = most_turns;
  for (BlockWatch* block : blocks_) {
    block->ran_out_of_turns_ = false;
    for (BlockWatch::Warp& warp : block->warps_) {
      warp.trial = {};
    }
  }
}

std::optional<std::vector<StuckWarp>> LoopWatch::stuck_warps(std::size_t parked) const {
  std::vector<StuckWarp> stuck;
  const auto add = [&](const BlockWatch* block) { return block->add_stuck_warps(stuck); };
  const auto is_parked = [](const StuckWarp& warp) { return warp.kind == StuckWarp::Kind::Parked; };
  if (!in_trial() || !std::all_of(blocks_.begin(), blocks_.end(), add) ||
      static_cast<std::size_t>(std::count_if(stuck.begin(), stuck.end(), is_parked)) > parked) {
    return std::nullopt;
  }
  return stuck;
}

BlockWatch::BlockWatch(LoopWatch& watch, GpuId gpu, const Grid& grid, std::uint64_t block)
    : watch_(watch),
      gpu_(gpu),
      kernel_(grid.kernel()),
      block_(block),
      warps_(grid.shape().warps_per_block()) {
  note_progress();
  const std::lock_guard lock(watch_.blocks_mutex_);
  entry_ = watch_.blocks_.insert(watch_.blocks_.end(), this);
}

BlockWatch::~BlockWatch() {
  const std::lock_guard lock(watch_.blocks_mutex_);
  watch_.blocks_.erase(entry_);
}

void BlockWatch::note_outcome(unsigned warp, const Instruction& instruction, Outcome outcome) {
  if (outcome == Outcome::Exited) {
    warps_[warp].has_exited = true;
    note_progress();
  } else if (outcome == Outcome::WaitsForBlock) {
    warps_[warp].barrier = &instruction;
  }
}

void BlockWatch::note_release(WarpMask from_barrier) {
  for_each_bit(from_barrier, [&](unsigned warp) { warps_[warp].barrier = nullptr; });
}

void BlockWatch::note_wait(unsigned warp, const Instruction& instruction, Address address) {
  warps_[warp].wait = {&instruction, address};
}

void BlockWatch::observe(unsigned warp, const Instruction& instruction, const Step& step,
                         const MemoryAccess& access, const std::function<std::uint64_t()>& state) {
  Trial& trial = warps_[warp].trial;
  trial.has_issued = true;
  if (step.lanes == 0) {
    return;
  }
  const bool is_global =
      instruction.access_bytes != 0 && access.space(instruction) == Space::Global;
  const bool reads_clock = instruction.operation == Operation::ReadSpecial &&
                           instruction.special_register == SpecialRegister::Clock;
  // An atomic whose result nobody reads is a store in all but name.
  const bool stores =
      instruction.operation == Operation::Store ||
      (instruction.operation == Operation::Atomic && instruction.result == kDiscardRow);
  if (reads_clock || (is_global && stores)) {
    note_progress();
  } else if (is_global) {
    const unsigned lane = lowest_lane(step.lanes);
    trial.read = {&instruction, Address{access.addresses[lane]}};
  } else if (step.next <= &instruction && trial.repeats < kRepeatsForProof) {
    turn(trial, instruction, state);
  }
}

void BlockWatch::turn(Trial& trial, const Instruction& branch,
                      const std::function<std::uint64_t()>& state) {
  if (trial.branch == &branch && trial.state == state()) {
    ++trial.repeats;
  } else if (++trial.turns > watch_.most_turns_) {
    // The other blocks look on, so that it does not matter which of them runs first.
    ran_out_of_turns_ = true;
    watch_.ran_out_of_turns_ = true;
  } else if (std::has_single_bit(trial.turns) && trial.repeats == 0) {
    trial.branch = &branch;
    trial.state = state();
  }
}

bool BlockWatch::add_stuck_warps(std::vector<StuckWarp>& stuck) const {
  for (const Warp& warp : warps_) {
    const auto add = [&](StuckWarp::Kind kind, const Read& read) {
      stuck.push_back({gpu_, &kernel_, block_, kind, read.instruction, read.address});
    };
    const Trial& trial = warp.trial;
    if (warp.has_exited) {
      continue;
    }
    if (trial.repeats >= kRepeatsForProof) {
      add(StuckWarp::Kind::Loops, trial.read.address ? trial.read : Read{trial.branch, {}});
    } else if (!trial.has_issued && warp.barrier != nullptr) {
      add(StuckWarp::Kind::AtBarrier, {warp.barrier, {}});
    } else if (!trial.has_issued && warp.wait.address) {
      add(StuckWarp::Kind::Parked, warp.wait);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace weft::isa
