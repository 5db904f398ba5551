// The executor's branches, sleeps, barriers and exits.
#include <fmt/format.h>

#include "sim/isa/executor/live_block.h"

namespace weft::isa {

// If one side only goes on to BSYNC, no program can tell which went first, and the order with
// fewer jumps is nearer a card's time.
void LiveBlock::take_branch(Warp& warp, const Instruction& instruction, LaneMask lanes) const {
  Convergence& paths = warp.convergence;
  const LaneMask leaving = lanes & warp.registers[instruction.predicates[0]];
  const auto converges = [this](std::uint32_t at) {
    return code_[at].operation == Operation::Converge;
  };
  if (leaving == 0 || leaving == paths.active()) [[likely]] {
    paths.go_to(leaving == 0 ? paths.position() + 1 : instruction.target);
  } else if (converges(instruction.target) || converges(paths.position() + 1)) {
    paths.divert(leaving, instruction.target);
    paths.advance();
  } else {
    paths.branch(leaving, instruction.target);
  }
}

Step LiveBlock::control(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.operation == Operation::AwaitCopies) {
    await_copies();
  }
  Outcome outcome = steer(warp, instruction, lanes);
  if (outcome == Outcome::Stuck) {
    throw Deadlock(fmt::format("{}: threads of one warp wait for each other at different barriers",
                               grid_.kernel().describe(instruction)));
  }
  if (outcome != Outcome::Continues) {
    // The last lanes that a barrier waits for may have exited instead.
    if (outcome == Outcome::WaitsForBlock &&
        (warp.barrier->operation == Operation::Arrive ||
         warp.barrier->operation == Operation::ArriveInCluster)) {
      outcome = Outcome::Arrives;
    }
    count_at_barriers(warp, instruction, outcome);
  }
  return observed(warp, instruction,
                  {code_ + warp.convergence.position(), lanes, outcome, warp.barrier_use});
}

Step LiveBlock::observed(const Warp& warp, const Instruction& instruction, const Step& step) {
  if (observer_ != nullptr) [[unlikely]] {
    observer_->on_control(warp.index(), instruction, step, warp.convergence.active());
  }
  return step;
}

Outcome LiveBlock::steer(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  Convergence& paths = warp.convergence;
  Registers& registers = warp.registers;
  const LaneMask leaving = lanes & registers[instruction.predicates[0]];
  const std::uint32_t target = instruction.target;
  const unsigned barrier = instruction.convergence_barrier;
  const auto all_or_none = [&](bool taken) { paths.branch(taken ? paths.active() : 0, target); };
  // A lane whose guard fails counts as absent.
  const auto is_converged = [&] {
    const Operand mask = instruction.sources[0];
    return paths.covers(lanes, registers[mask][lowest_lane(paths.active())] ^ mask.flip());
  };
  const auto reach_outer = [&](std::uint8_t number) {
    if (lanes != 0) {
      warp.barrier = &instruction;
      warp.barrier_use = {number};
    }
  };
  switch (instruction.operation) {
    case Operation::Branch: take_branch(warp, instruction, lanes); break;
    case Operation::BranchIfAny: all_or_none(leaving != 0); break;
    case Operation::BranchIfAll: all_or_none(leaving == paths.active()); break;
    case Operation::BranchIfConverged: all_or_none(is_converged()); break;
    case Operation::BranchIfDiverged: all_or_none(!is_converged()); break;
    case Operation::JumpThroughRegister: jump_through_register(warp, instruction, leaving); break;
    case Operation::CallByAddress: call_by_address(warp, instruction, leaving); break;
    case Operation::MarkConvergence: paths.mark(lanes, barrier); break;
    case Operation::Converge: return paths.converge(lanes, barrier);
    case Operation::LeaveConvergence: paths.leave(leaving, barrier); break;
    case Operation::SaveConvergence:
      paths.save(lanes, barrier, registers.row(instruction.result));
      break;
    case Operation::RestoreConvergence:
      paths.restore(lanes, barrier, registers[instruction.sources[0]]);
      break;
    case Operation::Meet:
      return paths.meet(lanes, registers[instruction.sources[0]], instruction.meeting, target);
    case Operation::EndCollective: paths.end_collective(); break;
    case Operation::Yield:
      paths.advance();
      if (lanes != 0) {
        paths.yield();
      }
      break;
    case Operation::Barrier:
    case Operation::Arrive:
      reach_barrier(warp, instruction, lanes);
      return paths.wait_for_block(lanes);
    case Operation::ArriveInCluster:
    case Operation::AwaitCluster: reach_outer(kClusterBarrier); return paths.wait_for_block(lanes);
    case Operation::AwaitEarlierKernel:
      // Any lanes may wait alone, and hold their warp.
      reach_outer(kEarlierKernelBarrier);
      paths.advance();
      return lanes != 0 ? Outcome::WaitsForBlock : Outcome::Continues;
    case Operation::MultiplyInGroup: return multiply_in_group(warp, instruction, lanes);
    case Operation::Exit: return paths.exit(leaving);
    case Operation::Trap:
      if (lanes != 0) {
        fault(warp, lowest_lane(lanes), "it has trapped");
      }
      [[fallthrough]];
    default: paths.advance();  // Fences and cache control are the memory system's business.
  }
  return Outcome::Continues;
}

// A sleep yields, however short it is. If other paths can run, this one comes back to the same
// instruction after them, for what is left of its time.
std::uint32_t LiveBlock::sleep(Warp& warp, const Instruction& instruction, LaneMask lanes,
                               Cycles clock) {
  constexpr std::uint32_t kLongestSleep = 1'000'000;
  const LaneMask path = warp.convergence.active();
  const std::uint64_t now = nanoseconds_at(clock);
  std::uint32_t time = 0;
  if ((warp.asleep & path) != 0) {
    warp.asleep &= ~path;
    time = static_cast<std::uint32_t>(std::max(warp.wake_ups[lowest_lane(path)], now) - now);
  } else if (lanes != 0) {
    time = kLongestSleep;
    const Lanes& times = warp.registers[instruction.sources[0]];
    for_each_bit(lanes, [&](unsigned lane) { time = std::min(time, times[lane]); });
    if (warp.convergence.yield()) {
      warp.asleep |= path;
      warp.wake_ups.resize(kWarpSize);
      warp.wake_ups[lowest_lane(path)] = now + time;
      return 0;
    }
  }
  warp.convergence.advance();
  return time;
}

void LiveBlock::jump_through_register(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Lanes& offsets = warp.registers[instruction.sources[0]];
  LaneMask together = 0;
  std::uint32_t target = 0;
  // Every group but the last is diverted; the last one's branch ends the instruction.
  while (lanes != 0) {
    warp.convergence.divert(together, target);
    const std::uint32_t offset = offsets[lowest_lane(lanes)];
    const std::uint32_t address = instruction.target * kInstructionBytes + offset;
    target = address / kInstructionBytes;
    if (address % kInstructionBytes != 0 || target >= grid_.kernel().instructions().size()) {
      fault(warp, lowest_lane(lanes),
            fmt::format("jumps to {:#x}, which is no instruction", address));
    }
    together = lanes_holding(offsets, offset) & lanes;
    lanes &= ~together;
  }
  warp.convergence.branch(together, target);
}

void LiveBlock::reach_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (lanes == 0) {
    return;
  }
  const unsigned lane = lowest_lane(lanes);
  const std::uint32_t number = warp.registers[instruction.sources[0]][lane] % kBlockBarriers;
  const unsigned first_bit = instruction.modifiers.threads_in_upper_half ? 16 : 0;
  const std::uint32_t threads = warp.registers[instruction.sources[1]][lane] >> first_bit & 0xfff;
  if (threads % kWarpSize != 0) {
    fault(warp, lane, fmt::format("a barrier counts whole warps, not {} threads", threads));
  }
  warp.barrier = &instruction;
  warp.barrier_use = {static_cast<std::uint8_t>(number),
                      static_cast<std::uint8_t>(threads / kWarpSize)};
  if (instruction.reduction != Reduction::None) {
    Tally& tally = tallies_[number];
    tally.threads += static_cast<unsigned>(std::popcount(lanes));
    tally.votes +=
        static_cast<unsigned>(std::popcount(lanes & warp.registers[instruction.predicates[0]]));
  }
}

void LiveBlock::count_at_barriers(Warp& warp, const Instruction& instruction, Outcome outcome) {
  const WarpMask own = 1U << warp.index();
  watch_.note_outcome(warp.index(), instruction, outcome);
  live_warps_ &= outcome == Outcome::Exited ? ~own : ~0U;
  (*cluster_)[rank_].has_ended = live_warps_ == 0;
  waiting_warps_ |= outcome == Outcome::WaitsForBlock ? own : 0;
  const WarpMask freed = barriers_.note(warp.index(), outcome, warp.barrier_use);
  waiting_warps_ &= ~freed;
  if (live_warps_ != 0 && waiting_warps_ == live_warps_) {
    throw Deadlock(fmt::format(
        "{}: all warps of block ({}, {}, {}) wait at barriers that cannot open",
        grid_.kernel().describe(instruction), coordinates_.x, coordinates_.y, coordinates_.z));
  }
  if (freed == 0) {
    return;
  }
  for_each_bit(freed, [&](unsigned index) {
    Warp& other = warps_[index];
    if (other.barrier_use.number >= kInnerBarriers) {
      return;
    }
    const auto [threads, votes] = tallies_[other.barrier_use.number];
    const std::array by_reduction{0U, votes, votes == threads ? 1U : 0U, votes != 0 ? 1U : 0U};
    other.barrier_result = by_reduction[index_of(other.barrier->reduction)];
  });
  for_each_bit(freed, [&](unsigned index) { tallies_[warps_[index].barrier_use.number] = {}; });
}

}  // namespace weft::isa
