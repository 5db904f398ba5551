#pragma once

#include "sim/checks/access_roles.h"
#include "sim/checks/finding_log.h"
#include "sim/checks/stray_accesses.h"
#include "sim/isa/executor/launch_context.h"

namespace weft::checks {

/// Watches a program's launches for faults that a card lets pass, on either backend.
class ProgramChecks {
 public:
  /// In later launches. Stray accesses are always noticed, since that costs nothing.
  void look_for_races() { looks_for_races_ = true; }

  /// Has the launch report here. Its kernel must outlive this, and this the launch.
  void watch(const isa::Kernel& kernel, const isa::LaunchShape& shape, isa::LaunchContext& context);

  /// Adds those of all launches so far.
  void add_findings_to(std::vector<Finding>& findings) const;

 private:
  bool looks_for_races_ = false;
  FindingLog strays_{std::string(kStrayKind)};
  FindingLog races_{"race"};
  std::map<const isa::Kernel*, AccessRoles> roles_;
};

}  // namespace weft::checks
