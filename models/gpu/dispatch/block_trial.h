#pragma once

#include "models/gpu/dispatch/sampling_site.h"
#include "models/gpu/dispatch/store_log.h"
#include "sim/isa/executor/grid.h"

namespace weft {

/// What some blocks ask of a GPU, as far as that shows without timing.
struct Demand {
  double instructions = 0;
  double slow_cycles = 0;  ///< Roughly, what they hold the slow pipes for.
  double shared_passes = 0;
  double sectors = 0;
  double lines = 0;      ///< Different ones, which tells how much a cache can do for them.
  bool is_local = true;  ///< Whether all lie in the GPU's own memory. Else it is like no other.

  /// The greatest share by which any of these differs, among those that could take time.
  [[nodiscard]] double distance_from(const Demand& other) const;
  [[nodiscard]] Demand operator*(double factor) const {
    return {instructions * factor, slow_cycles * factor, shared_passes * factor,
            sectors * factor,      lines * factor,       is_local};
  }
};

/// Runs some blocks of a grid for their results, sees what they ask, and can take them back.
class BlockTrial {
 public:
  /// `on_progress` gets the instructions so far. The blocks from the `first_with_touches`th on keep
  /// those.
  BlockTrial(const SamplingSite& site, isa::Grid& grid, std::vector<std::uint64_t> blocks,
             std::size_t first_with_touches, const std::function<void(std::uint64_t)>& on_progress);

  /// If not, they have stored too much to keep, or have too many findings, and it must be undone.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  [[nodiscard]] const std::vector<std::uint64_t>& blocks() const { return blocks_; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  /// A fixed share of the numbers of their lines, in order.
  [[nodiscard]] const std::vector<std::uint64_t>& sampled_lines() const { return sampled_lines_; }
  [[nodiscard]] std::vector<Touch> touches() const;
  /// In instructions.
  [[nodiscard]] std::uint64_t longest_warp() const;
  /// Those with a warp that runs several times as long as most blocks' longest.
  [[nodiscard]] std::vector<std::uint64_t> stragglers() const;
  /// Only if the grid can start its blocks again.
  void undo() { stores_.undo(); }
  /// If it is not undone: tells the user what its blocks have done wrong.
  void report_findings() const;

 private:
  class Part;
  class Block;
  struct alignas(kThreadSpacing) Tally {
    std::uint64_t longest_warp = 0;
    std::uint64_t slow_cycles = 0;
    std::uint64_t shared_accesses = 0;
    std::uint64_t shared_samples = 0;
    std::uint64_t sampled_passes = 0;
    std::uint64_t sectors = 0;
    std::vector<std::uint64_t> sampled_lines;
    std::vector<Touch> touches;
    bool is_local = true;
    std::vector<std::function<void()>> findings;
  };

  void add_up();

  const SamplingSite& site_;
  std::size_t first_with_touches_;
  std::vector<std::uint64_t> slow_cycles_before_;  ///< By instruction, those of all above it.
  std::vector<std::uint64_t> sampled_lines_;
  bool is_complete_ = false;
  std::vector<std::uint64_t> blocks_;
  std::vector<Tally> tallies_;
  StoreLog stores_;
  Demand demand_;
};

}  // namespace weft
