#pragma once

#include <mutex>

#include "sim/checks/race_detector.h"
#include "sim/observe/observer.h"

namespace weft::checks {

/// Looks for races in every block's shared memory, on either backend.
class Races final : public Observer {
 public:
  Races() : Observer({Event::Blocks}, Order::Any) {}

  std::unique_ptr<isa::BlockObserver> on_block(const LaunchInfo& launch,
                                               std::uint64_t block) override;
  void report(Activity& activity) const override;

 private:
  FindingLog log_{"race"};
  std::mutex roles_mutex_;
  std::map<std::shared_ptr<const isa::Kernel>, AccessRoles> roles_;
};

}  // namespace weft::checks
