// Findings about accesses that miss their allocation, but succeed on a card.
#pragma once

#include "sim/checks/finding_log.h"
#include "sim/isa/executor/stray_access.h"

namespace weft::checks {

constexpr std::string_view kStrayKind = "stray-access";

void note_stray(FindingLog& log, const Launch& launch, const isa::StrayAccess& stray);

bool is_stray_write(const Finding& finding);

}  // namespace weft::checks
