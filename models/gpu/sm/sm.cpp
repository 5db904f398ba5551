#include "models/gpu/sm/sm.h"

#include <atomic>

namespace weft {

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
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    UnitTiming& timing = units_[unit];
    Counter* const busy = busy_counter_of(timing.pipe);
    timing.busy = busy != nullptr ? busy : &active_;
    timing.busy_weight = busy != nullptr ? 1 : 0;
    timing.multiplies = timing.pipe == Pipe::Multiply ? 1 : 0;
    const isa::UnitTraits& traits = traits_of(static_cast<Unit>(unit));
    timing.is_plain = traits.is_arithmetic && !traits.has_scoreboard;
  }
  for (SubCore& sub_core : sub_cores_) {
    sub_core.schedule_with(params.scheduler.make(*this, "sm"));
  }
  for (unsigned slot = params.limits.capacity.warps; slot-- > 0;) {
    free_slots_.push_back(slot);
  }
}

Counter* Sm::busy_counter_of(Pipe pipe) {
  switch (pipe) {
    case Pipe::Alu: return &alu_busy_;
    case Pipe::Multiply: return &multiply_busy_;
    case Pipe::Double: return &double_busy_;
    case Pipe::Function: return &function_busy_;
    case Pipe::Exchange: return &exchange_busy_;
    default: return nullptr;
  }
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
