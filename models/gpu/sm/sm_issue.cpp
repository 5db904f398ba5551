// The cycles of an SM: picking warps, and what each instruction takes of its sub-core.
#include "models/gpu/sm/sm.h"

namespace weft {
namespace {

Bytes bytes_asked(const isa::Instruction& instruction, const isa::Step& step) {
  return Bytes{instruction.access_bytes} * static_cast<unsigned>(std::popcount(step.lanes));
}

}  // namespace

Cycles Sm::advance(Cycles end) {
  memory().open_window(end);
  // Nothing new can arrive within the window, so only the SM's own work changes this.
  note_next_message();
  prefetch_warps(end);
  for (Cycles cycle = next_work(); cycle < end;) {
    if (cycle == next_message_) {
      take_messages(cycle);
      note_next_message();
    }
    // With branches, the host guesses what comes next, and need not wait for this issue's results.
    bool has_tried = false;
#pragma GCC unroll 4
    for (SubCore& sub_core : sub_cores_) {
      if (sub_core.next_try() <= cycle) {
        try_issue(sub_core, cycle);
        has_tried = true;
      }
    }
    // An issue makes no warp ready in its own cycle, though it may leave a message for it.
    cycle = has_tried && next_message_ > cycle ? cycle + 1_cycles : next_work();
  }
  return next_work();
}

inline Cycles Sm::next_work() const {
  Cycles cycle = next_message_;
  for (const SubCore& sub_core : sub_cores_) {
    cycle = std::min(cycle, sub_core.next_try());
  }
  return cycle;
}

// In stages, so that the host's misses overlap.
void Sm::prefetch_warps(Cycles end) {
  const Cycles start = next_work();
  std::array<const Warp*, kMaxWarpsPerSm> due;
  std::size_t count = 0;
  for (SubCore& sub_core : sub_cores_) {
    if (sub_core.next_try() < end) {
      sub_core.for_each_due(start, end, [&](const Warp& warp) {
        prefetch_bytes(&warp, offsetof(Warp, fence_parts));
        due[count++] = &warp;
      });
    }
  }
  std::ranges::for_each(std::span{due}.first(count), &Warp::prefetch_operands);
}

void Sm::try_issue(SubCore& sub_core, Cycles cycle) {
  if (Warp* const warp = sub_core.pick(cycle)) {
    issue(sub_core, *warp, cycle);
    sub_core.end_try(cycle);
  } else {
    sub_core.pass(cycle);
  }
}

inline isa::Step Sm::execute(Warp& warp, Cycles cycle) {
  const isa::Instruction& instruction = *warp.next;
  if (warp.lead.size() == 0 && warp.may_lead && isa::Lead::can_have(instruction)) {
    warp.after_lead =
        warp.stream->run_ahead(warp.index_in_block, warp.scoreboards.held(), warp.lead);
  }
  if (warp.lead.size() != 0) {
    const isa::Lead::Entry done = warp.lead.take();
    // Only their number matters to such an instruction.
    return {done.jumps ? warp.code + instruction.target : &instruction + 1,
            isa::first_lanes(done.threads), isa::Outcome::Continues};
  }
  const bool is_sampled = warp.is_watched && flips_.is_due(warp.sub_core);
  if (is_sampled && instruction.operation != isa::Operation::Load) [[unlikely]] {
    flips_.note(warp, instruction, ledger());
  }
  const isa::Step done =
      warp.stream->step(warp.index_in_block, clock_for(instruction, cycle), lsu_.next_access());
  if (is_sampled && instruction.operation == isa::Operation::Load) [[unlikely]] {
    flips_.note(warp, instruction, ledger());
  }
  const bool is_bulk = instruction.unit == isa::Unit::Global && instruction.is_bulk_copy();
  return is_bulk ? start_bulk_copy(warp, done, cycle) : done;
}

inline void Sm::issue(SubCore& sub_core, Warp& warp, Cycles cycle) {
  const isa::Instruction& instruction = *warp.next;
  const UnitTiming& timing = timing_of(instruction);
  const Pipe pipe = timing.pipe;
  sub_core.begin_issue(warp, instruction.control.yield, pipe, cycle + timing.interval);
  ledger().turn_to(warp.block->account);
  stalls_.note_issue(warp, sub_core.pipe_free(pipe), is_memory_pipe(pipe), cycle);
  if (issue_observers_ != nullptr) [[unlikely]] {
    note_stalls(sub_core, warp, cycle);
  }
  instructions_.add();
  ++warp.block->issued[index_of(pipe)];

  const isa::Step step = execute(warp, cycle);
  threads_.note_issue(instruction, step.lanes);
  if (issue_observers_ != nullptr) [[unlikely]] {
    tell_issue(warp, instruction, step, cycle);
  }
  const Cycles delay = step.lanes != 0
                           ? dispatch(sub_core, instruction, timing, sub_core.reads_of(warp), cycle)
                           : dispatch_without_lanes(sub_core, instruction, cycle);
  warp.stall_end = cycle + Cycles{std::max<int>(instruction.control.stall, 1)} + delay;
  warp.next = step.next;
  warp.hold = Warp::Hold::Fetch;
  warp.last_issue = cycle;
  if (step.outcome != isa::Outcome::Exited) {
    const bool jumps = step.next != &instruction + 1 && !step.falls_through;
    if (jumps || instruction.unit == isa::Unit::Control || step.next == warp.reader.line_end) {
      time_fetch(warp, instruction, jumps, cycle);
    }
    if (step.next->modifiers.names_constant) {
      warp.released = constants_.operand(*step.next, later(warp.stall_end, warp.released));
    }
  }
  if (!timing.is_plain) {
    time_effects(warp, instruction, step.lanes, cycle);
  }
  if (step.outcome == isa::Outcome::Continues) {
    schedule(warp, sub_core);
  } else {
    reach_barrier_or_exit(warp, step, cycle);
  }
}

inline Cycles Sm::dispatch(SubCore& sub_core, const isa::Instruction& instruction,
                           const UnitTiming& timing, isa::BankReads banks, Cycles cycle) {
  register_reads_.add(std::uint64_t{banks[0]} + banks[1]);
  const Cycles reads = sub_core.read_operands(banks, params_.operand_window, cycle);
  // Without branches: the host cannot predict which pipe comes next.
  const std::int64_t is_wide = instruction.operation == isa::Operation::MultiplyWide ? 1 : 0;
  const Cycles interval = timing.interval + Cycles{timing.multiplies & is_wide &
                                                   (reads > params_.wide_operand_window ? 1 : 0)};
  const Cycles waited = sub_core.multiplier_lent(cycle) * timing.multiplies;
  sub_core.use_single(timing.pipe == Pipe::Single, cycle, params_.multiply_interval);
  sub_core.pause_until(cycle + 1_cycles + waited + timing.pause);
  timing.busy->add(interval * timing.busy_weight);
  sub_core.occupy(timing.pipe, cycle + waited + interval);
  return waited + timing.pause + timing.stall;
}

// It reads no register, and leaves out a product's upper half.
[[gnu::noinline]] Cycles Sm::dispatch_without_lanes(SubCore& sub_core,
                                                    const isa::Instruction& instruction,
                                                    Cycles cycle) {
  const bool multiplies = timing_of(instruction).pipe == Pipe::Multiply;
  const isa::Unit unit = multiplies ? isa::Unit::Multiply : instruction.unit;
  const Cycles delay = dispatch(sub_core, instruction, units_[index_of(unit)], {}, cycle);
  if (multiplies) {
    sub_core.reopen(Pipe::Multiply, sub_core.pipe_free(Pipe::Multiply));
  }
  return delay;
}

inline void Sm::time_effects(Warp& warp, const isa::Instruction& instruction, isa::LaneMask lanes,
                             Cycles cycle) {
  if (traits_of(instruction.unit).has_scoreboard) {
    time_result(warp, instruction, lanes, cycle);
  } else if (instruction.operation == isa::Operation::Sleep) {
    sleep(warp, cycle);
  } else if (traits_of(instruction.operation).uses_copy_groups && lanes != 0) {
    lsu_.use_groups(warp, instruction, cycle);
    note_next_message();
  } else if (instruction.operation == isa::Operation::ReleaseLaterKernel && lanes != 0) {
    release_later_kernel(*warp.block, cycle);
  }
}

void Sm::time_fetch(Warp& warp, const isa::Instruction& instruction, bool jumps, Cycles cycle) {
  if (instruction.operation == isa::Operation::Converge ||
      instruction.operation == isa::Operation::LeaveConvergence) {
    warp.stall_end += params_.converge_latency;
  }
  if (jumps) {
    const bool returns = instruction.operation == isa::Operation::JumpThroughRegister;
    warp.stall_end = std::max(warp.stall_end, cycle + params_.branch_latency) +
                     (returns ? params_.return_latency : 0_cycles);
  }
  if (jumps || warp.next == warp.reader.line_end) {
    warp.released = code_.fetch(warp.reader, warp.sub_core, *warp.next, jumps, warp.stall_end);
  }
}

void Sm::note_stalls(const SubCore& sub_core, const Warp& warp, Cycles cycle) {
  issue_stalls_.clear();
  bulk_bytes_ = {};
  const Pipe pipe = timing_of(*warp.next).pipe;
  stalls_.split(warp, sub_core.pipe_free(pipe), is_memory_pipe(pipe), cycle,
                [&](const Counter& reason, Cycles cycles) {
                  if (cycles != 0_cycles) {
                    issue_stalls_.push_back({reason.info().name, cycles});
                  }
                });
}

void Sm::tell_issue(const Warp& warp, const isa::Instruction& instruction, const isa::Step& step,
                    Cycles cycle) {
  const bool is_access = instruction.unit == isa::Unit::Global && !instruction.is_bulk_copy();
  issue_observers_->tell(IssueEvent{*warp.block->kernel->job.grid, lsu_.gpu(), index_, warp.slot,
                                    cycle, instruction, issue_stalls_,
                                    is_access ? bytes_asked(instruction, step) : bulk_bytes_});
}

Cycles Sm::clock_for(const isa::Instruction& instruction, Cycles cycle) const {
  const isa::SpecialRegister which = instruction.special_register;
  const bool counts_cycles =
      tensor_.paused() != 0_cycles &&
      (which == isa::SpecialRegister::Clock || which == isa::SpecialRegister::ClockHigh);
  return counts_cycles ? cycle - tensor_.paused() : cycle;
}

isa::Step Sm::start_bulk_copy(Warp& warp, isa::Step first, Cycles cycle) {
  const isa::Instruction& instruction = *warp.next;
  for (isa::Step step = first;;
       step = warp.stream->step(warp.index_in_block, cycle, lsu_.next_access())) {
    if (step.lanes != 0 || lsu_.next_access().is_blank) {
      bulk_bytes_ +=
          Bytes{lsu_.next_access().bytes} * static_cast<unsigned>(std::popcount(step.lanes));
      ++warp.block->bulk_pieces;
      lsu_.queue_piece(warp, instruction, cycle);
    }
    if (step.next != &instruction) {
      note_next_message();
      return step;
    }
  }
}

// CUDA allows anything from zero to twice the time that is asked for, up to a millisecond.
void Sm::sleep(Warp& warp, Cycles cycle) {
  warp.hold_until(
      cycle + domain().clock().cycle_at(std::min(1_ms, 1_ns * lsu_.next_access().nanoseconds)),
      Warp::Hold::Sleep);
}

}  // namespace weft
