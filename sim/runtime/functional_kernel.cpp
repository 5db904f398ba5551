#include "sim/runtime/functional_kernel.h"

namespace weft {
namespace {

// A turn is long enough for most blocks to end in their first, while they are in the host's cache.
constexpr unsigned kWarpSlice = 1024;
constexpr unsigned kRoundsPerTurn = 16;

}  // namespace

FunctionalKernel::FunctionalKernel(std::shared_ptr<isa::Grid> grid, const DeviceInfo& device,
                                   SparseStore& store)
    : grid_(std::move(grid)),
      store_(store),
      block_count_(grid_->shape().grid.volume()),
      resident_limit_(std::uint64_t{device.sms} * device.limits.blocks_per_sm(device.limits.need_of(
                                                      grid_->kernel().listing(), grid_->shape()))) {
}

void FunctionalKernel::take_turn(Cycles& clock) {
  const Cycles start = clock;
  Block block = next_in_turn();
  for (unsigned round = 0; round < kRoundsPerTurn && !block.barrier.all_exited(); ++round) {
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
  const bool has_room = next_block_ < block_count_ && blocks_.size() < resident_limit_;
  if (has_room && (blocks_.empty() || ++turns_ % 2 == 0)) {
    const unsigned warps = grid_->shape().warps_per_block();
    return {grid_->start_block(next_block_++),
            std::vector<Warp>(warps, {grid_->kernel().instructions().data()}),
            isa::BlockBarrier{warps}};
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
  for (unsigned i = 0; i < kWarpSlice && warp.state == isa::Outcome::Continues; ++i) {
    const isa::Step step = block.stream->step(index, now, access_);
    now += 1_cycles;
    if (warp.next->access_bytes != 0 && step.lanes != 0 && access_.data != nullptr) {
      move_data(*warp.next);
    }
    warp = {step.next, step.outcome};
  }
  clock = now;
  block.warps[index] = warp;
  if (warp.state != isa::Outcome::Continues && block.barrier.note(warp.state)) {
    for (Warp& other : block.warps) {
      if (other.state == isa::Outcome::WaitsForBlock) {
        other.state = isa::Outcome::Continues;
      }
    }
  }
}

void FunctionalKernel::move_data(const isa::Instruction& instruction) {
  const auto locate = [&](unsigned lane) { return store_.at(Address{access_.addresses[lane]}); };
  if (instruction.operation == isa::Operation::Load) {
    access_.load(access_.lanes, locate);
  } else {
    access_.store(access_.lanes, locate);
  }
}

}  // namespace weft
