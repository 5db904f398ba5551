#include "models/gpu/sm/sm.h"

#include <atomic>

namespace weft {
namespace {

Bytes bytes_asked(const isa::Instruction& instruction, const isa::Step& step) {
  return Bytes{instruction.access_bytes} * static_cast<unsigned>(std::popcount(step.lanes));
}

}  // namespace

Sm::Sm(const ModuleName& name, ClockDomain& domain, const Params& params, Cycles report_latency,
       const SmMemory::Surroundings& surroundings, ClusterNetwork& network)
    : Clocked(name, domain),
      params_(params),
      report_latency_(report_latency),
      index_(surroundings.sm),
      issue_observers_(
          surroundings.observers.want(Observer::Event::Issues) ? &surroundings.observers : nullptr),
      lsu_(*this, params.lsu, surroundings, network,
           {[this](Warp& warp, Cycles cycle) {
              if (warp.state == Warp::State::Exited) {
                finish_if_done(warp, cycle);
                return;
              }
              const bool has_waited = warp.ready == Cycles::never();
              schedule(warp);
              if (has_waited && warp.ready != Cycles::never()) {
                warp.prefetch_operands();
              }
            },
            std::bind_front(&Sm::finish_part, this), std::bind_front(&Sm::free_warps, this)}),
      constants_(params.constants),
      code_(params.code) {
  using isa::Unit;
  units_[index_of(Unit::Alu)] = {Pipe::Alu, params.alu_interval};
  units_[index_of(Unit::Multiply)] = {Pipe::Multiply, params.multiply_interval};
  units_[index_of(Unit::MultiplyWide)] = {
      Pipe::Multiply, params.multiply_wide_interval, {}, {}, params.multiply_wide_pause};
  units_[index_of(Unit::MultiplyHigh)] = {Pipe::Multiply,
                                          params.multiply_wide_interval,
                                          {},
                                          params.multiply_high_latency,
                                          params.multiply_wide_pause};
  units_[index_of(Unit::Half)] = {Pipe::Half, params.multiply_interval};
  units_[index_of(Unit::Uniform)] = {Pipe::Uniform, params.uniform_interval};
  units_[index_of(Unit::Single)] = {Pipe::Single, params.single_interval};
  units_[index_of(Unit::Double)] = {Pipe::Double, params.double_interval, params.double_latency};
  units_[index_of(Unit::Function)] = {Pipe::Function, params.function_interval,
                                      params.function_latency};
  units_[index_of(Unit::FunctionWide)] = {
      Pipe::Function, std::max(params.function_interval, params.double_interval),
      std::max(params.function_latency, params.double_latency)};
  units_[index_of(Unit::Exchange)] = {Pipe::Exchange, params.exchange_interval,
                                      params.exchange_latency};
  units_[index_of(Unit::Tensor)] = {Pipe::Tensor, 1_cycles};
  units_[index_of(Unit::Control)] = {Pipe::Control, params.control_interval};
  units_[index_of(Unit::Special)] = {Pipe::Special, params.special_interval,
                                     params.special_latency};
  units_[index_of(Unit::Constant)] = {Pipe::Control, params.control_interval};
  units_[index_of(Unit::Shared)] = {Pipe::Memory, 1_cycles};
  units_[index_of(Unit::Global)] = {Pipe::GlobalMemory, 1_cycles};
  units_[index_of(Unit::Texture)] =
      units_[index_of(Unit::Texel)] = {Pipe::Texture, 1_cycles, params.lsu.shared_latency};
  pipe_use_.fill({&active_, 0});
  pipe_use_[index_of(Pipe::Alu)] = {&alu_busy_};
  pipe_use_[index_of(Pipe::Multiply)] = {&multiply_busy_};
  pipe_use_[index_of(Pipe::Double)] = {&double_busy_};
  pipe_use_[index_of(Pipe::Function)] = {&function_busy_};
  pipe_use_[index_of(Pipe::Exchange)] = {&exchange_busy_};
  for (SubCore& sub_core : sub_cores_) {
    sub_core.schedule_with(params.scheduler.make(*this, "sm"));
  }
  for (unsigned slot = params.limits.capacity.warps; slot-- > 0;) {
    free_slots_.push_back(slot);
  }
}

Cycles Sm::advance(Cycles end) {
  memory().open_window(end);
  // Nothing new can arrive within the window, so only the SM's own work changes this.
  note_next_message();
  prefetch_warps(end);
  for (Cycles cycle = next_work(); cycle < end; cycle = next_work()) {
    if (cycle == next_message_) {
      take_messages(cycle);
      note_next_message();
    }
    unsigned due = 0;
    for (unsigned index = 0; index < kSubCores; ++index) {
      due |= (sub_cores_[index].next_try() <= cycle ? 1U : 0U) << index;
    }
    for (; due != 0; due &= due - 1) {
      SubCore& sub_core = sub_cores_[isa::lowest_lane(due)];
      if (Warp* warp = sub_core.pick(cycle)) {
        issue(sub_core, *warp, cycle);
      }
      sub_core.end_try(cycle);
    }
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

void Sm::take_messages(Cycles cycle) {
  const bool was_full = memory().is_full();
  memory().work_through(cycle);
  while (memory().next_reply() <= cycle) {
    lsu_.take_reply(cycle);
  }
  if (was_full && !memory().is_full()) {
    for (SubCore& sub_core : sub_cores_) {
      sub_core.reopen(Pipe::GlobalMemory, std::max(cycle, sub_core.pipe_free(Pipe::Memory)));
    }
    for (unsigned sub_core = 0; sub_core < kSubCores; ++sub_core) {
      sub_cores_[sub_core].reopen(Pipe::Texture, std::max(cycle, lsu_.texture().room_at(sub_core)));
    }
  }
  while (lsu_.bulk().next_event() <= cycle) {
    lsu_.bulk().start_next(cycle);
  }
  while (lsu_.cluster().next_event() <= cycle) {
    lsu_.cluster().take_next(cycle);
  }
  while (orders.next_arrival() <= cycle) {
    obey(orders.pop(), cycle);
  }
}

void Sm::obey(const SmOrder& order, Cycles cycle) {
  if (order.kind == SmOrder::kFlush) {
    lsu_.after_stores(cycle, [this, kernel = order.kernel](Cycles end) {
      report({.kind = SmReport::kFlushed, .sm = index_, .kernel = kernel}, end);
    });
    return;
  }
  if (order.kind == SmOrder::kEarlierKernelEnded) {
    end_wait_for_earlier_kernel(*order.kernel, cycle);
    return;
  }
  if (order.kind == SmOrder::kFirstBlock) {
    // Blocks of other kernels that are still here keep their shared memory.
    shared_array_ =
        std::max(order.kernel->shared_per_sm, blocks_.in_use() != 0 ? shared_array_ : 0_B);
    // The kernel before one that starts early may have written until now.
    memory().give_to_shared(shared_array_, order.kernel->job.follows ? cycle : order.kernel->start);
    constants_.invalidate();
  }
  start_block(order, cycle);
}

void Sm::start_block(const SmOrder& order, Cycles cycle) {
  isa::Grid& grid = *order.kernel->job.grid;
  const unsigned warp_count = grid.shape().warps_per_block();
  count_active_cycles(cycle);
  ledger().turn_to(order.kernel->account);
  blocks_run_.add();
  ResidentBlock& block = blocks_.take();
  block.stream = grid.start_block(order.block);
  block.kernel = order.kernel;
  block.account = order.kernel->account;
  block.cluster = order.cluster;
  block.start = cycle;
  block.rank = order.rank;
  block.has_released = false;
  block.barrier =
      isa::BlockBarrier{warp_count, block.cluster != nullptr ? grid.shape().cluster_blocks() : 0};
  if (block.cluster != nullptr) {
    lsu_.cluster().add(block);
  }
  if (order.is_early) {
    block.barrier.await_earlier_kernel();
    early_blocks_.push_back(&block);
  }
  block.unfinished = warp_count;
  block.issued = {};
  block.bulk_pieces = 0;
  block.code = code_.open(grid.kernel(), cycle);
  block.warps.clear();
  for (unsigned index = 0; index < warp_count; ++index) {
    Warp& warp = warps_.take();
    warp = {};
    warp.next = block.stream->first(index, grid.kernel());
    warp.block = &block;
    warp.stream = block.stream.get();
    warp.index_in_block = index;
    warp.slot = free_slots_.back();
    free_slots_.pop_back();
    warp.sub_core = emptiest_sub_core();
    warp.stall_end = std::max(cycle, starter_free_);
    warp.last_issue = warp.stall_end - 1_cycles;
    starter_free_ = warp.stall_end + params_.start_interval;
    const bool has_code = warp.next == grid.kernel().instructions().data();
    warp.reader = {has_code ? block.code.get() : nullptr, warp.next, warp.next};
    warp.released = code_.fetch(warp.reader, warp.sub_core, *warp.next, false, warp.stall_end);
    warp.storage = block.stream->storage(index);
    warp.is_watched = FlipSampler::watches(order.block);
    if (warp.storage.rows != nullptr) {
      warp.code = grid.kernel().instructions().data();
      warp.coming_rows = grid.kernel().coming_rows().data();
      warp.may_lead = !warp.is_watched;
    }
    block.warps.push_back(&warp);
    block.stream->seat(index, {block.kernel->job.first_sm + index_, warp.slot});
    sub_cores_[warp.sub_core].add(warp);
    schedule(warp);
  }
  first_sub_core_ = (first_sub_core_ + 1) % kSubCores;
}

unsigned Sm::emptiest_sub_core() const {
  unsigned emptiest = first_sub_core_;
  for (unsigned turn = 1; turn < kSubCores; ++turn) {
    const unsigned other = (first_sub_core_ + turn) % kSubCores;
    emptiest =
        sub_cores_[other].warp_count() < sub_cores_[emptiest].warp_count() ? other : emptiest;
  }
  return emptiest;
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
  const Pipe pipe = timing_of(instruction).pipe;
  ledger().turn_to(warp.block->account);
  stalls_.note_issue(warp, sub_core.pipe_free(pipe), is_memory_pipe(pipe), cycle);
  if (issue_observers_ != nullptr) [[unlikely]] {
    note_stalls(sub_core, warp, cycle);
  }
  instructions_.add();
  ++warp.block->issued[index_of(pipe)];
  sub_core.note_issue(warp, instruction.control.yield);

  const isa::Step step = execute(warp, cycle);
  threads_.note_issue(instruction, step.lanes);
  if (issue_observers_ != nullptr) [[unlikely]] {
    tell_issue(warp, instruction, step, cycle);
  }
  warp.stall_end = cycle + Cycles{std::max<int>(instruction.control.stall, 1)} +
                   dispatch(sub_core, warp, step.lanes, cycle);
  warp.next = step.next;
  warp.hold = Warp::Hold::Fetch;
  warp.last_issue = cycle;
  if (step.outcome != isa::Outcome::Exited) {
    const bool jumps = step.next != &instruction + 1 && !step.falls_through;
    if (jumps || instruction.unit == isa::Unit::Control || step.next == warp.reader.line_end) {
      time_fetch(warp, instruction, jumps, cycle);
    }
    if (step.next->modifiers.names_constant) {
      warp.released = constants_.operand(*step.next, std::max(warp.stall_end, warp.released));
    }
  }
  if (traits_of(instruction.unit).has_scoreboard) {
    time_result(warp, instruction, step.lanes, cycle);
  } else if (instruction.operation == isa::Operation::Sleep) {
    sleep(warp, cycle);
  } else if (traits_of(instruction.operation).uses_copy_groups && step.lanes != 0) {
    lsu_.use_groups(warp, instruction, cycle);
    note_next_message();
  } else if (instruction.operation == isa::Operation::ReleaseLaterKernel && step.lanes != 0) {
    release_later_kernel(*warp.block, cycle);
  }
  if (step.outcome == isa::Outcome::Continues) {
    schedule(warp);
  } else {
    reach_barrier_or_exit(warp, step, cycle);
  }
}

inline Cycles Sm::dispatch(SubCore& sub_core, const Warp& warp, isa::LaneMask lanes, Cycles cycle) {
  const isa::Instruction& instruction = *warp.next;
  // An instruction that no lane executes reads no register, and leaves out a product's upper half.
  const UnitTiming& timing = lanes == 0 && timing_of(instruction).pipe == Pipe::Multiply
                                 ? units_[index_of(isa::Unit::Multiply)]
                                 : timing_of(instruction);
  const isa::BankReads banks = lanes != 0 ? sub_core.reads_of(warp) : isa::BankReads{};
  register_reads_.add(std::uint64_t{banks[0]} + banks[1]);
  const Cycles reads = sub_core.read_operands(banks, params_.operand_window, cycle);
  // Without branches: the host cannot predict which pipe comes next.
  const std::int64_t multiplies = timing.pipe == Pipe::Multiply ? 1 : 0;
  const std::int64_t is_wide = instruction.operation == isa::Operation::MultiplyWide ? 1 : 0;
  const Cycles interval = timing.interval + Cycles{multiplies & is_wide &
                                                   (reads > params_.wide_operand_window ? 1 : 0)};
  const Cycles waited = sub_core.multiplier_lent(cycle) * multiplies;
  sub_core.use_single(timing.pipe == Pipe::Single, cycle, params_.multiply_interval);
  sub_core.pause_until(cycle + 1_cycles + waited + timing.pause);
  const PipeUse& use = pipe_use_[index_of(timing.pipe)];
  use.counter->add(interval * use.weight);
  sub_core.occupy(timing.pipe, cycle + waited + interval);
  return waited + timing.pause + timing.stall;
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

void Sm::update_memory_pipes(unsigned sub_core, Cycles cycle) {
  const Cycles room = std::max(cycle + 1_cycles, lsu_.room_at(sub_core));
  sub_cores_[sub_core].occupy(Pipe::Memory, room);
  sub_cores_[sub_core].occupy(Pipe::GlobalMemory, room);
  if (memory().is_full()) {
    for (SubCore& each : sub_cores_) {
      each.occupy(Pipe::GlobalMemory, Cycles::never());
      each.occupy(Pipe::Texture, Cycles::never());
    }
  }
}

void Sm::reach_barrier_or_exit(Warp& warp, const isa::Step& step, Cycles cycle) {
  const bool exits = step.outcome == isa::Outcome::Exited;
  if (step.outcome != isa::Outcome::Arrives) {
    warp.state = exits ? Warp::State::Exited : Warp::State::AtBarrier;
  }
  if (exits) {
    sub_cores_[warp.sub_core].remove(warp);
  } else {
    schedule(warp);
  }
  barrier_free_ = std::max(barrier_free_, cycle) + (exits ? 0_cycles : params_.barrier_interval);
  ResidentBlock& block = *warp.block;
  free_warps(block, block.barrier.note(warp.index_in_block, step.outcome, step.barrier),
             barrier_free_ + std::max(1_cycles, params_.barrier_latency));
  if (const auto news = block.barrier.cluster().take_news()) {
    lsu_.cluster().tell(block, *news, barrier_free_);
  }
  if (exits) {
    finish_if_done(warp, cycle);
  }
}

void Sm::free_warps(ResidentBlock& block, isa::WarpMask warps, Cycles when) {
  if (warps != 0) {
    block.stream->resume(warps);
  }
  isa::for_each_bit(warps, [&](unsigned index) {
    Warp& warp = *block.warps[index];
    warp.state = Warp::State::Running;
    warp.hold_until(when, Warp::Hold::Barrier);
    schedule(warp);
  });
}

void Sm::release_later_kernel(ResidentBlock& block, Cycles cycle) {
  if (!std::exchange(block.has_released, true)) {
    report({.kind = SmReport::kReleases, .sm = index_, .kernel = block.kernel}, cycle);
  }
}

// The L1 may have kept lines that the earlier kernel has written since.
void Sm::end_wait_for_earlier_kernel(const RunningKernel& kernel, Cycles cycle) {
  memory().invalidate(cycle);
  std::erase_if(early_blocks_, [&](ResidentBlock* block) {
    if (block->kernel == &kernel) {
      free_warps(*block, block->barrier.note_earlier_kernels_end(), cycle + 1_cycles);
    }
    return block->kernel == &kernel;
  });
}

inline void Sm::schedule(Warp& warp) {
  warp.ready = warp.state == Warp::State::Running
                   ? std::max({warp.stall_end, warp.released,
                               warp.scoreboards.clear_at(warp.next->control.wait_mask)})
                   : Cycles::never();
  sub_cores_[warp.sub_core].update(warp, timing_of(*warp.next).pipe);
}

// A warp that has exited keeps its registers until its last load has written them, and its last
// store has passed the L1.
void Sm::finish_if_done(Warp& warp, Cycles cycle) {
  if (warp.oldest_load == nullptr) {
    finish_part(*warp.block, cycle);
  }
}

void Sm::finish_part(ResidentBlock& block, Cycles cycle) {
  if (--block.unfinished != 0) {
    return;
  }
  for (Warp* finished : block.warps) {
    free_slots_.push_back(finished->slot);
    warps_.give_back(*finished);
  }
  lsu_.cluster().remove(block);
  std::erase(early_blocks_, &block);
  block.stream.reset();
  block.code.reset();
  ledger().turn_to(block.account);
  count_active_cycles(cycle);
  std::uint64_t instructions = 0;
  for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
    if (const std::uint64_t issued = block.issued[pipe]; issued != 0) {
      std::atomic_ref{block.kernel->issued[pipe]}.fetch_add(issued, std::memory_order_relaxed);
      instructions += issued;
    }
  }
  if (block.bulk_pieces != 0) {
    std::atomic_ref{block.kernel->issued[index_of(Pipe::GlobalMemory)]}.fetch_add(
        block.bulk_pieces, std::memory_order_relaxed);
  }
  report({SmReport::kBlockFinished, block.has_released, index_, block.kernel, instructions,
          block.cluster, block.start},
         std::max(cycle, block.stores_passed));
  blocks_.give_back(block);
  if (blocks_.in_use() == 0) {
    tensor_.note_idle();
  }
}

void Sm::count_active_cycles(Cycles cycle) {
  if (cycle > active_until_) {
    active_.add(blocks_.in_use() != 0 ? cycle - active_until_ : Cycles{});
    active_until_ = cycle;
  }
}

void Sm::report(const SmReport& message, Cycles cycle) {
  reports->receive(cycle + report_latency_, static_cast<SourceId>(index_), message);
}

}  // namespace weft
