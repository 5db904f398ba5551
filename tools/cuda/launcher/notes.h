// Findings that any process of a program can leave for `weftsim exec`, even one that makes no call
// to the stand-in for libcudart.
#pragma once

#include "sim/core/files.h"
#include "sim/runtime/activity.h"

namespace weft::cuda::launcher {

/// Also says it on standard error, the first time that any of the processes does.
void leave_note(const Path& exchange, const Finding& finding);
/// From within the program. Does nothing outside `weftsim exec`.
void leave_note(const Finding& finding);

/// Sorted by their messages.
std::vector<Finding> read_notes(const Path& exchange);

}  // namespace weft::cuda::launcher
