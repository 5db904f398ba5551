#pragma once

#include "sim/runtime/activity.h"

namespace weft::cli {

/// Names a program's kernels as its source does, in all records and findings.
void make_names_plain(Activity& activity);

}  // namespace weft::cli
