#pragma once

#include <map>
#include <mutex>

#include "sim/isa/executor/grid.h"
#include "sim/trace/native/frames.h"

namespace weft::trace {

/// A launch whose instruction streams come from a trace, a block at a time.
class ReplayedGrid final : public isa::Grid {
 public:
  ReplayedGrid(std::shared_ptr<const isa::Kernel> kernel, const isa::LaunchShape& shape,
               const FrameReader& frames, FrameOffset block_table)
      : Grid(std::move(kernel), shape), frames_(frames), block_table_(block_table) {}

  /// Throws Damaged, as do the block's steps.
  std::unique_ptr<isa::BlockStream> start_block(std::uint64_t index) override;
  [[nodiscard]] bool is_thread_safe() const override { return true; }

 private:
  FrameOffset take_entry(std::uint64_t index);
  void read_table_entry();

  const FrameReader& frames_;
  FrameOffset block_table_;
  std::mutex mutex_;
  std::optional<Damaged> damage_;     ///< For all blocks from the first whose entry is damaged.
  std::optional<FrameStream> table_;  ///< Only while blocks are being started.
  std::uint64_t entries_read_ = 0;
  FrameOffset last_entry_ = 0;
  std::map<std::uint64_t, FrameOffset> unstarted_;  ///< Of the entries that have been read.
};

}  // namespace weft::trace
