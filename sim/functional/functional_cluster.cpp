#include "sim/functional/functional_cluster.h"

namespace weft {

FunctionalCluster::FunctionalCluster(isa::Grid& grid, std::uint64_t number, unsigned partition,
                                     const Pace& pace, AddressSpace& memory)
    : number_(number), is_cluster_(grid.shape().cluster.has_value()) {
  const unsigned size = grid.shape().cluster_blocks();
  blocks_.reserve(size);
  for (unsigned rank = 0; rank < size; ++rank) {
    blocks_.emplace_back(grid, grid.shape().block_in_turn(number * size + rank), partition, pace,
                         memory);
  }
}

std::uint64_t FunctionalCluster::take_turn(Cycles clock, std::vector<Touch>* touches) {
  // Its blocks wait for each other in loops, so none may get far ahead.
  constexpr Beats kSlice = 2 * isa::RoughClock::kLoad;
  constexpr unsigned kRounds = 32;
  if (!is_cluster_) {
    return blocks_.front().take_turn(clock, touches);
  }
  Cycles now = clock;
  for (unsigned round = 0; round < kRounds && !finished(); ++round) {
    for (unsigned rank = 0; rank < blocks_.size(); ++rank) {
      FunctionalBlock& block = blocks_[rank];
      now += Cycles{static_cast<std::int64_t>(block.take_turn(now, touches, kSlice))};
      if (const auto news = block.share_with_cluster()) {
        for (FunctionalBlock& other : blocks_) {
          other.hear(rank, *news);
        }
      }
    }
  }
  return static_cast<std::uint64_t>((now - clock).count());
}

}  // namespace weft
