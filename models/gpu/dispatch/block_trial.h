#pragma once

#include "models/gpu/dispatch/sampling_site.h"
#include "models/gpu/dispatch/store_log.h"
#include "sim/isa/executor/grid.h"

namespace weft {

/// What some blocks ask of a GPU, as far as that shows without timing.
struct Demand {
  double instructions = 0;
  double shared_passes = 0;
  double sectors = 0;
  double lines = 0;  ///< Different ones, which tells how much a cache can do for them.

  /// The greatest share by which any of these differs, among those that could take time.
  [[nodiscard]] double distance_from(const Demand& other) const;
  [[nodiscard]] Demand operator*(double factor) const {
    return {instructions * factor, shared_passes * factor, sectors * factor, lines * factor};
  }
};

/// Runs some blocks of a grid for their results, sees what they ask, and can take them back.
class BlockTrial {
 public:
  /// `on_progress` gets the instructions so far.
  BlockTrial(const SamplingSite& site, isa::Grid& grid, std::vector<std::uint64_t> blocks,
             const std::function<void(std::uint64_t)>& on_progress);

  [[nodiscard]] const std::vector<std::uint64_t>& blocks() const { return blocks_; }
  [[nodiscard]] const Demand& demand() const { return demand_; }
  /// In instructions.
  [[nodiscard]] std::uint64_t longest_warp() const;
  /// Those with a warp that runs several times as long as most blocks' longest.
  [[nodiscard]] std::vector<std::uint64_t> stragglers() const;
  /// Only if the grid can start its blocks again.
  void undo() { stores_.undo(); }

 private:
  class Part;
  class Block;
  struct alignas(kThreadSpacing) Tally {
    std::uint64_t longest_warp = 0;
    std::uint64_t shared_accesses = 0;
    std::uint64_t shared_samples = 0;
    std::uint64_t sampled_passes = 0;
    std::uint64_t sectors = 0;
    std::vector<std::uint64_t> sampled_lines;
  };

  void add_up();

  std::vector<std::uint64_t> blocks_;
  std::vector<Tally> tallies_;
  StoreLog stores_;
  Demand demand_;
};

}  // namespace weft
