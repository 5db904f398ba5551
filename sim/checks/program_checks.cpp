#include "sim/checks/program_checks.h"

#include <algorithm>

#include "sim/checks/race_detector.h"

namespace weft::checks {

void ProgramChecks::watch(const isa::Kernel& kernel, const isa::LaunchShape& shape,
                          isa::LaunchContext& context) {
  const Launch launch{&kernel, shape.block, context.grid_id};
  context.on_stray = [this, launch](const isa::StrayAccess& stray) {
    note_stray(strays_, launch, stray);
  };
  if (looks_for_races_) {
    const AccessRoles& roles = roles_.try_emplace(&kernel, kernel).first->second;
    context.observe_block = [this, launch, &roles](isa::Dim3 block) {
      return std::make_unique<RaceDetector>(races_, launch, roles, block);
    };
  }
}

void ProgramChecks::add_findings_to(std::vector<Finding>& findings) const {
  for (const FindingLog* log : {&strays_, &races_}) {
    std::ranges::move(log->findings(), std::back_inserter(findings));
  }
}

}  // namespace weft::checks
