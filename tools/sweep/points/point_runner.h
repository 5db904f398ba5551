#pragma once

#include <functional>

#include "tools/sweep/points/point_folder.h"

namespace weft::sweep {

/// Runs the folder's job in a process of its own and records the outcome, unless there is one
/// other than `lost`. If another process is at this point, it waits for that. It records nothing if
/// it is to stop, or if files cannot be written, for which it throws InputError.
void run_point(const PointFolder& folder, unsigned threads,
               const std::function<bool()>& should_stop);

}  // namespace weft::sweep
