#include "sim/runtime/functional_kernel.h"

namespace weft {
namespace {

// A turn is long enough for most blocks to end in their first, while they are in the host's cache.
constexpr unsigned kWarpSlice = 1024;
constexpr unsigned kRoundsPerTurn = 16;
// Accesses of system scope are mostly polls, which are in vain until another block has had a turn.
constexpr unsigned kPollsPerTurn = 16;

}  // namespace

FunctionalKernel::FunctionalKernel(std::shared_ptr<isa::Grid> grid, const DeviceInfo& device,
                                   FlatMemory& memory)
    : grid_(std::move(grid)),
      memory_(memory),
      block_count_(grid_->shape().grid.volume()),
      resident_limit_(std::uint64_t{device.sms} * device.limits.blocks_per_sm(device.limits.need_of(
                                                      grid_->kernel().listing(), grid_->shape()))) {
}

void FunctionalKernel::take_turn(Cycles& clock) {
  const Cycles start = clock;
  Block block = next_in_turn();
  polls_ = 0;
  for (unsigned round = 0;
       round < kRoundsPerTurn && !block.barrier.all_exited() && polls_ < kPollsPerTurn; ++round) {
    for (unsigned warp = 0; warp < block.warps.size(); ++warp) {
      run_warp(block, warp, clock);
    }
  }
  if (!block.barrier.all_exited()) {
    blocks_.push_back(std::move(block));
  }
  warp_instructions_ += static_cast<std::uint64_t>((clock - start).count());
}

FunctionalKernel::Block FunctionalKernel::next_in_turn() {
  if (can_start_block() && (blocks_.empty() || ++turns_ % 2 == 0)) {
    const unsigned warps = grid_->shape().warps_per_block();
    Block block{grid_->start_block(next_block_++), {}, isa::BlockBarrier{warps}};
    for (unsigned warp = 0; warp < warps; ++warp) {
      block.warps.push_back({block.stream->first(warp, grid_->kernel())});
    }
    return block;
  }
  Block oldest = std::move(blocks_.front());
  blocks_.pop_front();
  return oldest;
}

void FunctionalKernel::run_warp(Block& block, unsigned index, Cycles& clock) {
  Warp warp = block.warps[index];
  if (warp.state != isa::Outcome::Continues) {
    return;
  }
  Cycles now = clock;
  isa::BarrierUse barrier;
  for (unsigned i = 0; i < kWarpSlice; ++i) {
    const isa::Step step = block.stream->step(index, now, access_);
    now += 1_cycles;
    if (warp.next->access_bytes != 0 && step.lanes != 0 && access_.data != nullptr) {
      move_data(*warp.next);
      if (warp.next->scope == isa::Scope::System && ++polls_ >= kPollsPerTurn) {
        i = kWarpSlice;
      }
    }
    warp = {step.next, step.outcome};
    if (step.outcome != isa::Outcome::Continues) {
      barrier = step.barrier;
      break;
    }
  }
  clock = now;
  if (warp.state == isa::Outcome::Continues) {
    block.warps[index] = warp;
    return;
  }
  block.warps[index] = {warp.next,
                        warp.state == isa::Outcome::Arrives ? isa::Outcome::Continues : warp.state};
  isa::for_each_bit(block.barrier.note(index, warp.state, barrier),
                    [&](unsigned freed) { block.warps[freed].state = isa::Outcome::Continues; });
}

void FunctionalKernel::move_data(const isa::Instruction& instruction) {
  // Most lanes are near the first, and a GPU's bytes are contiguous over far more than this.
  constexpr std::uint64_t kNear = 4096;
  const std::uint64_t first = access_.addresses[isa::lowest_lane(access_.lanes)];
  const std::uint64_t reach = owner_of(Address{first}) ? kNear : 0;
  std::byte* const base = reach != 0 ? memory_.at(Address{first - first % kNear}) : nullptr;
  const auto locate = [&](unsigned lane) __attribute__((always_inline)) {
    const std::uint64_t address = access_.addresses[lane];
    return (address ^ first) < reach ? base + address % kNear : memory_.at(Address{address});
  };
  if (instruction.operation == isa::Operation::Load) {
    access_.load(access_.lanes, locate);
  } else if (instruction.operation == isa::Operation::Store) {
    access_.store(access_.lanes, locate);
  } else {
    isa::for_each_bit(access_.lanes, [&](unsigned lane) {
      const auto [old, changed] =
          apply(access_.atomic, access_.atomic_operands(lane), locate(lane));
      access_.return_old(lane, old);
      memory_.atomic_changes += changed ? 1 : 0;
    });
  }
}

}  // namespace weft
