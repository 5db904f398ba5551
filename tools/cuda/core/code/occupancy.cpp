#include "tools/cuda/core/code/occupancy.h"

#include <algorithm>
#include <array>

namespace weft::cuda {
namespace {

/// The sizes into which an SM can divide its L1, as far as it has that much shared memory.
constexpr std::array kCarveouts{8_KiB, 16_KiB, 32_KiB, 64_KiB, 100_KiB, 132_KiB, 164_KiB, 196_KiB};

std::optional<unsigned> percent_for(CachePreference preference) {
  switch (preference) {
    case CachePreference::Shared: return 100;
    case CachePreference::Equal: return 50;
    case CachePreference::L1: return 0;
    default: return std::nullopt;
  }
}

}  // namespace

Occupancy::Occupancy(const Function& function, unsigned barriers, const DeviceInfo& device,
                     CachePreference of_gpu, std::optional<unsigned> of_launch)
    : function_(function), barriers_(barriers), device_(device) {
  for (const auto percent : {of_launch, function.carveout, percent_for(function.cache_preference),
                             percent_for(of_gpu)}) {
    percent_ = percent_ ? percent_ : percent;
  }
}

Bytes Occupancy::carveout_for(Bytes block) const {
  const Bytes most = device_.limits.capacity.shared;
  const Bytes wanted = std::max(block, Bytes{most.count() * percent_.value_or(100) / 100});
  const auto* const size = std::ranges::lower_bound(kCarveouts, wanted);
  return size == kCarveouts.end() ? most : std::min(*size, most);
}

// From sm_90 on, an SM has two barriers for each block that it can hold.
unsigned Occupancy::most_blocks(const isa::LaunchShape& shape) const {
  const unsigned blocks = device_.limits.capacity.blocks;
  const unsigned by_barriers =
      device_.architecture >= 90 && barriers_ > 2 ? std::max(1U, 2 * blocks / barriers_) : blocks;
  return shape.cluster ? std::min(by_barriers, device_.clusters.blocks_per_sm) : by_barriers;
}

unsigned Occupancy::resident_blocks(const isa::LaunchShape& shape) const {
  if (shape.block.volume() > kMaxThreadsPerBlock ||
      shape.dynamic_shared > function_.dynamic_shared_limit) {
    return 0;
  }
  SmLimits limits = device_.limits;
  const SmResources need = limits.need_of(function_.listing, shape);
  limits.capacity.shared = carveout_for(need.shared);
  return std::min(limits.blocks_per_sm(need), most_blocks(shape));
}

Bytes Occupancy::dynamic_shared_for(unsigned blocks) const {
  const std::uint64_t step = device_.limits.shared_step.count();
  const Bytes all = blocks == 1 ? device_.limits.capacity.shared : carveout_for(0_B);
  const Bytes each{all.count() / blocks / step * step};
  return std::min(each - std::min(each, Bytes{function_.listing.shared_bytes}),
                  function_.dynamic_shared_limit);
}

isa::LaunchShape Occupancy::applied_to(isa::LaunchShape shape) const {
  const SmResources need = device_.limits.need_of(function_.listing, shape);
  // On a card, no carve-out holds back a kernel that has no shared memory of its own.
  const bool has_shared = function_.listing.shared_bytes != 0 || shape.dynamic_shared != 0_B;
  const unsigned blocks = has_shared ? resident_blocks(shape) : most_blocks(shape);
  if (blocks < device_.limits.blocks_per_sm(need)) {
    shape.block_limit = blocks;
  }
  if (percent_) {
    shape.carveout = carveout_for(need.shared);
  }
  return shape;
}

}  // namespace weft::cuda
