#include "sim/functional/functional_kernel.h"

#include <algorithm>

namespace weft {
namespace {

// More would keep more threads busy, but Ctrl-C and --max-time are only noticed between batches.
constexpr std::size_t kBlocksInBatch = 64;

bool can_order_blocks(const isa::Instruction& instruction) {
  using isa::Operation;
  switch (instruction.operation) {
    case Operation::Atomic: return instruction.space == isa::Space::Global;
    // The scope of an asynchronous copy only says that it passes the L1 by.
    case Operation::Load:
    case Operation::Store:
      return instruction.scope != isa::Scope::Sm &&
             instruction.destination == isa::Destination::Registers;
    case Operation::Fence: return instruction.scope != isa::Scope::Sm;
    case Operation::ReadSpecial: return tells_time(instruction.special_register);
    case Operation::InvalidateL1: return true;
    default: return false;
  }
}

}  // namespace

bool has_independent_blocks(const isa::Kernel& kernel) {
  return !kernel.may_use_heap() && std::ranges::none_of(kernel.instructions(), can_order_blocks);
}

FunctionalKernel::FunctionalKernel(std::shared_ptr<isa::Grid> grid, const DeviceInfo& device,
                                   AddressSpace& memory, WorkerPool& workers)
    : grid_(std::move(grid)),
      memory_(memory),
      workers_(workers),
      sms_(device.sms),
      partition_run_(device.partition_run),
      cluster_blocks_(grid_->shape().cluster_blocks()),
      cluster_count_(grid_->shape().clusters().volume()),
      resident_limit_(device.resident_clusters(
          cluster_blocks_, device.limits.blocks_per_sm(
                               device.limits.need_of(grid_->kernel().listing(), grid_->shape())))),
      pace_(grid_->kernel(), grid_->shape(), cluster_count_ <= resident_limit_),
      batch_size_(has_independent_blocks(grid_->kernel()) ? kBlocksInBatch : 1),
      is_thread_safe_(grid_->is_thread_safe()) {
  grid_->prepare();
}

void FunctionalKernel::take_turn(Cycles& clock) {
  std::size_t size = batch_size_;
  if (pace_.keeps_blocks_level()) {
    // A batch runs at once, so it must not reach into the next round.
    left_in_round_ =
        left_in_round_ != 0 ? left_in_round_ : cluster_count_ - next_cluster_ + clusters_.size();
    size = std::min<std::size_t>(size, left_in_round_);
    left_in_round_ -= size;
  }
  while (batch_.size() < size && (can_start_block() || !clusters_.empty())) {
    batch_.push_back(next_in_turn());
  }
  std::vector<Turn> turns = std::exchange(batch_, {});
  try {
    if (is_thread_safe_) {
      workers_.for_each(turns.size(),
                        [&](std::size_t item, unsigned) { take(turns[item], clock); });
    } else {
      std::ranges::for_each(turns, [&](Turn& turn) { take(turn, clock); });
    }
  } catch (const KernelFault&) {
    grid_->flush_printing();
    throw;
  }
  grid_->flush_printing();
  for (Turn& turn : turns) {
    warp_instructions_ += turn.warp_instructions;
    clock += Cycles{static_cast<std::int64_t>(turn.warp_instructions)};
    if (on_touches_) {
      on_touches_(turn.index / resident_limit_, turn.touches);
    }
    if (turn.cluster) {
      clusters_.push_back(std::move(turn.cluster));
    }
  }
}

FunctionalKernel::Turn FunctionalKernel::next_in_turn() {
  if (can_start_block() && (clusters_.empty() || pace_.keeps_blocks_level() || ++turns_ % 2 == 0)) {
    return {nullptr, next_cluster_++};
  }
  Turn oldest{std::move(clusters_.front())};
  oldest.index = oldest.cluster->number();
  clusters_.pop_front();
  return oldest;
}

void FunctionalKernel::take(Turn& turn, Cycles clock) {
  if (!turn.cluster) {
    // Blocks are dealt to the SMs in turn.
    const auto partition =
        static_cast<unsigned>(turn.index * cluster_blocks_ % sms_ / partition_run_ % 2);
    turn.cluster =
        std::make_unique<FunctionalCluster>(*grid_, turn.index, partition, pace_, memory_);
  }
  turn.warp_instructions = turn.cluster->take_turn(clock, on_touches_ ? &turn.touches : nullptr);
  if (turn.cluster->finished()) {
    turn.cluster.reset();
  }
}

}  // namespace weft
