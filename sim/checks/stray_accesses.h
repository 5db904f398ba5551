// Findings about accesses that miss their allocation, but succeed on a card.
#pragma once

#include "sim/checks/finding_log.h"
#include "sim/isa/observers.h"

namespace weft {
struct Result;
}

namespace weft::checks {

constexpr std::string_view kStrayKind = "stray-access";

void note_stray(FindingLog& log, const Launch& launch, const isa::StrayAccess& stray);

bool is_stray_write(const Finding& finding);

/// If the result's findings have a stray write, makes it a failure that says so, and returns true.
bool fail_for_stray_writes(Result& result);

}  // namespace weft::checks
