#include "models/gpu/sm/load_store_unit.h"

#include "models/gpu/sm/sm_messages.h"
#include "models/memory/l1/known_patterns.h"
#include "sim/core/schema.h"

namespace weft {

void LoadStoreUnit::Params::describe(Schema& schema) {
  const Range<Cycles> latency{1_cycles, 100'000_cycles};
  schema.number("interval", interval, {1_cycles, 1024_cycles},
                "The least for which an instruction holds the SM's memory pipeline");
  schema.number("global_interval", global_interval, {1_cycles, 1024_cycles},
                "The same for a global or local access");
  schema.number("store_interval", store_interval, {1_cycles, 1024_cycles},
                "The same for such a store or reduction, if that is more");
  schema.number("special_passes", special_passes, {0, 1024}, "That an S2R takes of the pipeline");
  schema.number("pass_latency", pass_latency, {1_cycles, 1024_cycles},
                "Between one sub-core's passes over the banks, each of which delays a load");
  schema.number("queue", queue, {1, 1024}, "Memory instructions that one sub-core can queue");
  schema.number("operand_latency", operand_latency, latency,
                "From entering the pipeline until the source registers may be overwritten");
  schema.number("shared_latency", shared_latency, latency,
                "From a shared-memory load to the instruction that uses it");
  schema.number("phase_latency", phase_latency, {0_cycles, 100'000_cycles},
                "What a test or use of a barrier in shared memory (mbarrier) adds to that");
  schema.number("atomic_passes", atomic_passes, {1, 1024},
                "The fewest passes of an atomic in shared memory, and those of each lane's swap");
  schema.number("fence_latency", fence_latency, latency,
                "What a GPU-wide fence takes after earlier accesses have ended");
  schema.number("system_fence_latency", system_fence_latency, latency,
                "The same for a system-wide fence");
  schema.number("idle_fence_latency", idle_fence_latency, latency,
                "What a GPU-wide fence takes if it finds no global store under way");
  schema.group("bulk", bulk);
  schema.group("cluster", cluster);
  schema.group("texture", texture);
}

LoadStoreUnit::LoadStoreUnit(Clocked& owner, const Params& params,
                             const SmMemory::Surroundings& surroundings, ClusterNetwork& network,
                             Listeners listeners)
    : params_(params),
      l1_latency_(surroundings.l1.latency),
      tag_banks_(surroundings.l1.tag_banks),
      gpu_(surroundings.shop.gpu().value()),
      sm_(surroundings.sm),
      clock_(surroundings.shop.clock()),
      local_memory_(window_of(gpu_) + kMaxGpuMemory +
                    Bytes{(kLocalBytesPerWarp * kMaxWarpsPerSm * sm_).count() %
                          (kManagedStart - kMaxGpuMemory).count()}),
      listeners_(std::move(listeners)),
      memory_(owner, surroundings,
              [this](PendingLoad& load) {
                auto& arrived = static_cast<WarpLoad&>(load);
                arrived.is_bulk ? bulk_.end(arrived, reply_cycle_) : retire_loads(*arrived.warp);
              }),
      cluster_(owner, params.cluster, network,
               {std::bind_front(&LoadStoreUnit::end_errand, this), listeners_.on_open}),
      bulk_(params.bulk, memory_, cluster_,
            [this](WarpLoad& piece, Cycles cycle) { end_bulk(piece, cycle); }),
      busy_(owner.counters(), {"lsu.busy_cycles", "cycles", "The memory pipeline was held"}),
      shared_accesses_(owner.counters(),
                       {"shared.accesses", "instructions", "Shared-memory loads and stores",
                        "smsp__sass_inst_executed_op_shared.sum"}),
      shared_passes_(owner.counters(),
                     {"shared.passes", "cycles", "Passes over the banks, conflicts included",
                      "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum"}),
      requested_bytes_(owner.counters(), {"lsu.requested_bytes", "bytes",
                                          "What threads asked of global and local memory",
                                          "smsp__sass_data_bytes_mem_global.sum + "
                                          "smsp__sass_data_bytes_mem_local.sum"}),
      polls_(owner.counters(),
             {"lsu.polls", "instructions", "Reads of system scope: polls, and waits"}),
      texture_(owner.counters(), params.texture) {
  queues_.fill({std::vector<Cycles>(params.queue)});
}

void LoadStoreUnit::issue(Warp& warp, const isa::Instruction& instruction, Cycles cycle) {
  if (instruction.is_bulk_copy()) {
    enter(warp, instruction, 1, cycle);
  } else if (instruction.access_bytes != 0 &&
             next_access().space(instruction) == isa::Space::Shared) {
    access_shared(warp, instruction, cycle);
  } else if (instruction.operation == isa::Operation::Fence) {
    fence(warp, instruction, cycle);
  } else if (instruction.operation == isa::Operation::InvalidateL1) {
    enter(warp, instruction, 1, cycle);
    memory_.invalidate(cycle);
  } else {
    access_cached(warp, instruction, cycle);
  }
}

void LoadStoreUnit::take_reply(Cycles cycle) {
  reply_cycle_ = cycle;
  memory_.take_reply();
  while (!store_waiters_.empty() && store_waiters_.front().stores <= memory_.stores().done()) {
    store_waiters_.front().done(cycle);
    store_waiters_.pop_front();
  }
}

void LoadStoreUnit::after_stores(Cycles cycle, std::function<void(Cycles)> done) {
  if (memory_.stores().done() == memory_.stores().sent()) {
    done(cycle);
  } else {
    store_waiters_.push_back({memory_.stores().sent(), std::move(done)});
  }
}

Cycles LoadStoreUnit::enter(Warp& warp, const isa::Instruction& instruction, unsigned passes,
                            Cycles cycle) {
  const Cycles start = std::max(cycle, free_);
  free_ = start;
  hold_until(start + std::max(params_.interval, Cycles{passes}));
  Queue& queue = queues_[warp.sub_core];
  // One sub-core alone cannot fill the pipeline: its passes are as far apart as a load's.
  queue.starts[queue.oldest] = std::max(start, queue.free);
  queue.free = queue.starts[queue.oldest] + params_.pass_latency * passes;
  queue.oldest = queue.oldest + 1 == queue.starts.size() ? 0 : queue.oldest + 1;
  warp.scoreboards.hold_until(instruction.control.read_scoreboard, start + params_.operand_latency);
  return start;
}

void LoadStoreUnit::access_shared(Warp& warp, const isa::Instruction& instruction, Cycles cycle) {
  const bool moves_matrices = instruction.modifiers.moves_matrices;
  next_access().lanes &= moves_matrices ? instruction.matrix.naming_lanes() : isa::kAllLanes;
  const unsigned passes =
      instruction.operation == isa::Operation::Atomic
          ? atomic_passes(next_access(), params_.atomic_passes)
          : known_patterns::in_shared(
                next_access(), instruction.operation == isa::Operation::Load && !moves_matrices);
  shared_accesses_.add();
  shared_passes_.add(passes);
  const Cycles start = enter(warp, instruction, passes, cycle);
  Cycles end = start + params_.pass_latency * (passes - 1) + params_.shared_latency;
  if (instruction.operation == isa::Operation::UseMemoryBarrier) {
    end += params_.phase_latency;
    use_memory_barrier(warp, instruction, cycle);
  }
  warp.scoreboards.hold_until(instruction.control.write_scoreboard, end);
  if (reaches_others(*warp.block, access_.peers)) [[unlikely]] {
    access_cluster(warp, instruction, start, end);
  }
}

// `end` is when it would have ended in its own block.
void LoadStoreUnit::access_cluster(Warp& warp, const isa::Instruction& instruction, Cycles start,
                                   Cycles end) {
  WarpLoad* load = nullptr;
  if (instruction.modifiers.generic && instruction.operation != isa::Operation::Store) {
    load = spare_;
    load->fills_awaited = 1;
    load->after_reply = end - start;
    await(warp, instruction.control.write_scoreboard, end, {access_.copy});
  }
  hold_until(cluster_.send(*warp.block, instruction, access_, load, start));
}

void LoadStoreUnit::end_errand(const Errand& errand, Cycles cycle) {
  if (errand.load != nullptr) {
    errand.load->fills_awaited = 0;
    reply_cycle_ = cycle;
    retire_loads(*errand.load->warp);
  }
  listeners_.on_part_end(*errand.block, cycle);
}

void LoadStoreUnit::access_cached(Warp& warp, const isa::Instruction& instruction, Cycles cycle) {
  isa::MemoryAccess& access = next_access();
  const bool is_local = access.space(instruction) == isa::Space::Local;
  if (is_local) {
    place_local(warp, access);
  }
  requested_bytes_.add(Bytes{access.bytes} * static_cast<unsigned>(std::popcount(access.lanes)));
  LineAccesses buffer;
  const auto [parts, passes] = known_patterns::in_cache(access, tag_banks_, buffer);
  const Cycles start = enter(warp, instruction, passes, cycle);
  hold_until(start + params_.global_interval);
  memory_.begin(source_of(warp, instruction, is_local, cycle), cycle);
  const bool reads = instruction.operation == isa::Operation::Load ||
                     (instruction.operation == isa::Operation::Atomic &&
                      (instruction.result != isa::kDiscardRow ||
                       instruction.control.write_scoreboard != isa::kNoScoreboard));
  if (!reads) {
    hold_until(start + params_.store_interval);
  }
  // A load's tags are looked up before its data is read out, and held stores age meanwhile.
  const Cycles lookups{reads ? divide_up(static_cast<unsigned>(parts.size()), tag_banks_) : 0};
  pass_to_l1(instruction, parts, reads, Cycles{passes} - lookups, start);
  free_ = std::max(free_, memory_.has_room_at());
  if (reads) {
    warp.polls = instruction.scope == isa::Scope::System;
    polls_.add(warp.polls ? 1 : 0);
  }
  const Cycles end = start + std::max(lookups, 1_cycles) - 1_cycles +
                     params_.pass_latency * (passes - 1) + l1_latency_;
  if (!reads) {
    warp.block->stores_passed = start + Cycles{passes - 1} + l1_latency_;
  }
  const Landing landing{instruction.destination == isa::Destination::Shared ? access.copy
                                                                            : nullptr};
  if (reads && (spare_->fills_awaited != 0 || warp.oldest_load != nullptr)) {
    spare_->after_reply = l1_latency_ + Cycles{passes - 1};
    await(warp, instruction.control.write_scoreboard, end, landing);
  } else {
    warp.scoreboards.hold_until(instruction.control.write_scoreboard, end);
    warp.loads_end = reads ? end : warp.loads_end;
    land(*warp.block, landing, end);
  }
}

AccessSource LoadStoreUnit::source_of(const Warp& warp, const isa::Instruction& instruction,
                                      bool is_local, Cycles cycle) const {
  const isa::Kernel& kernel = warp.block->kernel->job.grid->kernel();
  const Issuer issuer{.pc = kernel.pc_of(instruction),
                      .warp = static_cast<std::uint8_t>(warp.slot),
                      .is_local = is_local};
  if (!memory_.is_observed()) {
    return {issuer, {}, warp.block->account};
  }
  return {issuer, {gpu_, sm_, &kernel, &instruction, clock_.time_of(cycle)}, warp.block->account};
}

void LoadStoreUnit::pass_to_l1(const isa::Instruction& instruction,
                               std::span<const LineAccess> parts, bool reads, Cycles held_passes,
                               Cycles start) {
  const isa::MemoryAccess& access = next_access();
  const bool is_atomic = instruction.operation == isa::Operation::Atomic;
  const CacheTurn turn{held_passes, is_atomic || (!reads && instruction.scope != isa::Scope::Sm)};
  memory_.look_ahead(parts, reads);
  memory_.open_turn(turn, parts.size(), start);
  if (reads) {
    spare_->begin(access);
  }
  for (const LineAccess& part : parts) {
    if (is_atomic) {
      memory_.atomic(part, access, reads ? spare_ : nullptr, start);
    } else if (!reads) {
      memory_.store(part, access, start);
    } else {
      memory_.load(part, access, *spare_, instruction.scope != isa::Scope::Sm, start);
    }
  }
  memory_.close_turn(turn, start);
}

// The lanes' words are interleaved, so that the same variable of all 32 threads fills one line.
void LoadStoreUnit::place_local(const Warp& warp, isa::MemoryAccess& access) const {
  const std::uint64_t item = std::max<unsigned>(access.bytes, 4);
  const Address base = local_memory_ + kLocalBytesPerWarp * warp.slot;
  isa::for_each_lane(access.lanes, [&](unsigned lane) {
    const std::uint64_t own = access.addresses[lane];
    const std::uint64_t offset = (own / item * isa::kWarpSize + lane) * item + own % item;
    access.addresses[lane] = base.value() + offset % kLocalBytesPerWarp.count();
  });
}

void LoadStoreUnit::await(Warp& warp, unsigned scoreboard, Cycles earliest_end,
                          const Landing& landing) {
  WarpLoad& load = *std::exchange(spare_, &loads_.take());
  load.owner = load.warp = &warp;
  load.younger = nullptr;
  load.scoreboard = scoreboard;
  load.earliest_end = earliest_end;
  // One by one: read whole, it would have to wait for all of the host's earlier stores.
  load.landing.copy = landing.copy;
  load.landing.phase = landing.phase;
  load.landing.peers = landing.peers;
  (warp.oldest_load == nullptr ? warp.oldest_load : warp.youngest_load->younger) = &load;
  warp.youngest_load = &load;
  warp.scoreboards.hold(scoreboard);
}

void LoadStoreUnit::retire_loads(Warp& warp) {
  if (warp.oldest_load->fills_awaited != 0) {
    return;
  }
  while (warp.oldest_load != nullptr && warp.oldest_load->fills_awaited == 0) {
    WarpLoad& load = *std::exchange(warp.oldest_load, warp.oldest_load->younger);
    const Cycles end = std::max(load.earliest_end, reply_cycle_ + load.after_reply);
    warp.scoreboards.release(load.scoreboard, end);
    warp.loads_end = end;
    land(*warp.block, load.landing, end);
    loads_.give_back(load);
  }
  if (warp.state == Warp::State::AwaitsGroups) {
    resume_after_groups(warp);
  }
  if (warp.state == Warp::State::AtFence && warp.oldest_load == nullptr) {
    end_fence_part(warp, reply_cycle_, warp.fence_latency);
  } else {
    listeners_.on_change(warp, reply_cycle_);
  }
}

// It waits for all the SM's stores, not just its warp's: one thread often fences for its block.
void LoadStoreUnit::fence(Warp& warp, const isa::Instruction& instruction, Cycles cycle) {
  const Cycles start = enter(warp, instruction, 1, cycle);
  warp.state = Warp::State::AtFence;
  warp.hold = Warp::Hold::Fence;
  warp.fence_parts = warp.oldest_load != nullptr ? 2 : 1;
  if (instruction.scope == isa::Scope::Sm) {
    // Within an SM, stores take effect in order, as they pass the L1.
    warp.fence_latency = params_.operand_latency;
    end_fence_part(warp, start, warp.fence_latency);
    return;
  }
  memory_.send_held_stores(start);
  const bool is_idle = memory_.stores().done() == memory_.stores().sent();
  const Cycles of_gpu = is_idle ? params_.idle_fence_latency : params_.fence_latency;
  warp.fence_latency = instruction.scope == isa::Scope::Gpu ? of_gpu : params_.system_fence_latency;
  ++warp.fence_parts;
  // The wait for other blocks of a cluster overlaps with that latency.
  cluster_.after_errands(start, [this, &warp](Cycles end) { end_fence_part(warp, end, {}); });
  after_stores(start, [this, &warp](Cycles end) { end_fence_part(warp, end, warp.fence_latency); });
}

void LoadStoreUnit::end_fence_part(Warp& warp, Cycles cycle, Cycles latency) const {
  warp.released = std::max(warp.released, cycle + latency);
  if (--warp.fence_parts == 0) {
    warp.state = Warp::State::Running;
    listeners_.on_change(warp, cycle);
  }
}

}  // namespace weft
