#include "sim/checks/races.h"

#include <algorithm>

namespace weft::checks {

std::unique_ptr<isa::BlockObserver> Races::on_block(const LaunchInfo& launch, std::uint64_t block) {
  const isa::Grid& grid = *launch.grid;
  const std::lock_guard lock(roles_mutex_);
  const AccessRoles& roles = roles_.try_emplace(grid.shared_kernel(), grid.kernel()).first->second;
  return std::make_unique<RaceDetector>(log_,
                                        Launch{&grid.kernel(), grid.shape().block, launch.number},
                                        roles, grid.shape().grid.point(block));
}

void Races::report(Activity& activity) const {
  std::ranges::move(log_.findings(), std::back_inserter(activity.findings));
}

}  // namespace weft::checks
