#pragma once

#include "models/gpu/dispatch/launch_history.h"
#include "models/gpu/sm/sm_messages.h"

namespace weft {

/// Times a kernel's waves until they are steady, and then runs most of the rest for results alone.
///
/// A wave is as many blocks as the GPU holds. Whole waves are cut out of the grid's middle while
/// the GPU stays full, so the ramp and the tail are timed as they are. What those waves would have
/// taken is added at the kernel's end. A wave that asks other things of the GPU is taken back and
/// timed, and so is a block that runs long. A launch that repeats earlier ones is left out whole.
class KernelSampler {
 public:
  KernelSampler(const SamplingSite& site, RunningKernel& kernel, LaunchHistories& histories);

  /// Before the first block is dealt. It may count all as started and finished.
  void begin(Cycles cycle, bool has_gpu_to_itself);
  /// Which block to deal, by its turn in the grid.
  std::uint64_t take_turn();
  /// To be called after each block is dealt. It may count further blocks as started and finished.
  void note_block(Cycles cycle, bool has_gpu_to_itself);
  void note_end_of_block(Cycles cycle, Cycles dealt);
  /// Another kernel has come, or has had a block dealt.
  void note_other_kernel();

  [[nodiscard]] bool has_skipped() const { return untimed_blocks_ != 0; }
  [[nodiscard]] bool fills_gpu() const { return grid_.shape().grid.volume() >= wave_; }
  /// What is to follow the end of its last timed block.
  [[nodiscard]] Cycles owed() const { return true_end_ - last_end_; }
  /// Adds the untimed blocks' share to the GPU's counters.
  KernelSampling finish(Cycles cycle);

 private:
  [[nodiscard]] WorkTotals totals_at(Cycles cycle) const;
  [[nodiscard]] std::uint64_t waves_left() const;
  [[nodiscard]] std::vector<std::uint64_t> next_blocks(std::uint64_t count) const;
  /// Progress is shown as if the blocks took so many cycles an instruction. The last
  /// `with_touches` keep those.
  std::unique_ptr<BlockTrial> try_blocks(std::vector<std::uint64_t> blocks, double pace,
                                         std::size_t with_touches = 0);
  [[nodiscard]] std::uint64_t blocks_that_fill_l2(const Demand& of_launch) const;
  bool skip_launch(const LaunchHistory::Guide& guide, const BlockTrial& trial, double reuse);
  /// Returns whether the next may be left out too.
  bool skip_wave(const WorkTotals& work);
  /// `error` is a share of the time that it is charged.
  void charge(const BlockTrial& trial, const WorkTotals& like, double error);
  void add_owed_counts();

  const SamplingSite& site_;
  RunningKernel& kernel_;
  isa::Grid& grid_;
  LaunchHistory& history_;
  std::uint64_t wave_;
  SteadyState steady_;
  std::string_view obstacle_;  ///< Why no more of it can be left out.
  std::uint64_t next_turn_ = 0;
  std::vector<std::uint64_t> stragglers_;  ///< Yet to be dealt.
  std::uint64_t dealt_ = 0;
  std::optional<Demand> usual_;  ///< Of a block, in the waves that are being timed.
  std::optional<WorkTotals> latest_;
  std::optional<LaunchHistory::Timed> for_history_;  ///< With the totals at its start.
  bool was_disturbed_ = false;
  bool met_other_kernel_ = false;
  double fabric_bytes_at_skip_ = 0;

  std::uint64_t untimed_blocks_ = 0;
  std::uint64_t untimed_instructions_ = 0;
  double skipped_cycles_ = 0;
  double error_cycles_ = 0;
  std::map<std::string_view, double> owed_counts_;
  /// By a cycle, how far the GPU is behind from then on.
  std::map<Cycles, Cycles> lag_{{Cycles{}, Cycles{}}};
  Cycles last_end_;
  Cycles true_end_;
};

}  // namespace weft
