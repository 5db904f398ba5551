#include "models/queue/grid_splitter.h"

#include "sim/core/error.h"

namespace weft {
namespace {

/// Some of a grid's blocks, as a grid of one dimension.
class SomeBlocks final : public isa::Grid {
 public:
  SomeBlocks(std::shared_ptr<isa::Grid> whole, std::vector<std::uint32_t> blocks)
      : Grid(whole->shared_kernel(), in_a_row(whole->shape(), blocks.size())),
        whole_(std::move(whole)),
        blocks_(std::move(blocks)) {}

  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override {
    return whole_->start_block(blocks_[index]);
  }
  void prepare() override { whole_->prepare(); }
  void flush_printing() override { whole_->flush_printing(); }
  [[nodiscard]] bool is_thread_safe() const override { return whole_->is_thread_safe(); }

 private:
  static isa::LaunchShape in_a_row(isa::LaunchShape shape, std::size_t blocks) {
    shape.grid = {static_cast<unsigned>(blocks)};
    if (shape.cluster) {
      shape.cluster = isa::Dim3{shape.cluster_blocks()};
    }
    return shape;
  }

  std::shared_ptr<isa::Grid> whole_;
  std::vector<std::uint32_t> blocks_;
};

}  // namespace

std::vector<GridShare> GridSplitter::split(GpuId gpu, const std::shared_ptr<isa::Grid>& grid) {
  constexpr std::uint64_t kMostBlocks = 1U << 28;
  if (!policy_) {
    return {{gpu, grid}};
  }
  if (grid->shape().grid.volume() > kMostBlocks) {
    throw LimitError("a launch on unified GPUs may have at most " + std::to_string(kMostBlocks) +
                     " blocks");
  }
  const unsigned gpus = hardware_->gpu_count();
  std::vector<std::vector<std::uint32_t>> blocks(gpus);
  const isa::LaunchShape& shape = grid->shape();
  unsigned chosen = 0;
  for (std::uint32_t turn = 0; turn < shape.grid.volume(); ++turn) {
    const auto block = static_cast<std::uint32_t>(shape.block_in_turn(turn));
    if (turn % shape.cluster_blocks() == 0) {
      chosen = policy_->gpu_of({shape, block, load_});
    }
    if (chosen >= gpus) {
      reject_answer(BlockSpread::kKind, "chose a GPU that the system lacks");
    }
    blocks[chosen].push_back(block);
    ++load_[chosen];
  }
  std::vector<GridShare> shares;
  for (unsigned index = 0, first_sm = 0; index < gpus;
       first_sm += hardware_->devices[index++].sms) {
    if (!blocks[index].empty()) {
      shares.push_back(
          {GpuId{index}, std::make_shared<SomeBlocks>(grid, std::move(blocks[index])), first_sm});
    }
  }
  return shares;
}

}  // namespace weft
