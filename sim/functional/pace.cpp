#include "sim/functional/pace.h"

namespace weft {
namespace {

/// Blocks that keep level are all alive at once, and local memory can make that gigabytes.
bool are_small_together(const isa::Kernel& kernel, const isa::LaunchShape& shape) {
  constexpr Bytes kMostLocalMemory = 64_MiB;
  const Bytes of_thread =
      Bytes{kernel.listing().local_bytes} + (kernel.has_stack_frames() ? 1_KiB : 0_B);
  return of_thread * shape.block.volume() * shape.grid.volume() <= kMostLocalMemory;
}

}  // namespace

Pace::Pace(const isa::Kernel& kernel, const isa::LaunchShape& shape, bool are_all_resident)
    :  // Through global memory, nothing shorter than a load can be relied on.
      shortest_lead_(kernel.listing().shared_bytes != 0 || shape.dynamic_shared != 0_B
                         ? isa::RoughClock::kLoad / 4
                         : isa::RoughClock::kLoad),
      keeps_blocks_level_(are_all_resident && shape.grid.volume() > 1 &&
                          are_small_together(kernel, shape)) {
  if (keeps_blocks_level_) {
    // The more warps there are, the less of them stays in the host's cache between turns.
    first_turn_ = std::clamp(shape.grid.volume() * shape.warps_per_block(),
                             4 * isa::RoughClock::kLoad, kLongestTurn);
  }
}

}  // namespace weft
