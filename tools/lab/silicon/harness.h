// The kernel that runs one arithmetic form on one case. Only a card ever runs it.
#pragma once

#include <string_view>

#include "sim/runtime/runtime.h"
#include "tools/lab/silicon/assembly.h"
#include "tools/lab/silicon/cases.h"

namespace weft::silicon {

/// Both the module and the kernel that the harness is written into.
constexpr std::string_view kBlank = "blank";

/// The harness's instructions, with the form in their middle.
Code harness_around(Encoding form, unsigned architecture);

/// Launches a module with such code once for each case, and returns the bytes of the CaseResults.
std::vector<std::byte> run_harness(Runtime& card, StreamId stream, std::string_view module,
                                   CaseKind kind);

}  // namespace weft::silicon
