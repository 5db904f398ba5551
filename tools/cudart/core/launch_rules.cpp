#include "tools/cudart/core/launch_rules.h"

#include "tools/cudart/core/cuda_version.h"
#include "tools/cudart/core/status.h"

namespace weft::cudart {
namespace {

bool is_within(isa::Dim3 shape, isa::Dim3 largest) {
  return shape.x <= largest.x && shape.y <= largest.y && shape.z <= largest.z &&
         shape.volume() != 0;
}

unsigned bound_of(const Function& function) {
  const auto bound = function.notes.launch_bounds.find(function.listing.name);
  return bound == function.notes.launch_bounds.end() ? kMaxThreadsPerBlock : bound->second;
}

}  // namespace

Bytes shared_per_block(const DeviceInfo& device) {
  const SmLimits& limits = device.limits;
  return limits.capacity.shared - std::min(limits.capacity.shared, limits.shared_reserved);
}

unsigned threads_per_block(const Function& function, const DeviceInfo& device) {
  const SmLimits& limits = device.limits;
  const unsigned per_warp = limits.need_of(function.listing, {}).registers;
  const unsigned warps = std::min(limits.capacity.registers / per_warp, limits.capacity.warps);
  return std::min({warps * isa::kWarpSize, bound_of(function), kMaxThreadsPerBlock});
}

unsigned resident_blocks(const Function& function, const DeviceInfo& device,
                         const isa::LaunchShape& shape) {
  if (shape.block.volume() > kMaxThreadsPerBlock ||
      shape.dynamic_shared > function.dynamic_shared_limit) {
    return 0;
  }
  return device.limits.blocks_per_sm(device.limits.need_of(function.listing, shape));
}

void check_launch(const Function& function, const DeviceInfo& device, const isa::LaunchShape& shape,
                  bool is_cooperative) {
  require(is_within(shape.grid, kLargestGrid) && is_within(shape.block, kLargestBlock) &&
              shape.block.volume() <= kMaxThreadsPerBlock,
          cuda_version() >= 13 ? Status::InvalidValue : Status::InvalidConfiguration);
  require(shape.block.volume() <= bound_of(function) &&
          shape.dynamic_shared <= function.dynamic_shared_limit);
  const std::uint64_t resident = resident_blocks(function, device, shape);
  require(resident != 0, Status::LaunchOutOfResources);
  require(!is_cooperative || shape.grid.volume() <= resident * device.sms,
          Status::CooperativeLaunchTooLarge);
}

}  // namespace weft::cudart
