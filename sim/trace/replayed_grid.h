#pragma once

#include <vector>

#include "sim/isa/grid.h"
#include "sim/trace/frames.h"

namespace weft::trace {

/// A launch whose instruction streams come from a trace, a block at a time.
class ReplayedGrid final : public isa::Grid {
 public:
  ReplayedGrid(std::shared_ptr<const isa::Kernel> kernel, const isa::LaunchShape& shape,
               const FrameReader& frames, FrameOffset block_table)
      : Grid(std::move(kernel), shape), frames_(frames), block_table_(block_table) {}

  /// Throws Damaged, as do the block's steps.
  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override;

 private:
  const FrameReader& frames_;
  FrameOffset block_table_;
  std::vector<FrameOffset> blocks_;
};

}  // namespace weft::trace
