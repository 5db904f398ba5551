// The `cpu` backend: a workload's native code, timed on this computer.
#pragma once

#include "sim/runtime/activity.h"
#include "sim/runtime/workload.h"

namespace weft {

/// Prepares the workload and runs it twice. As on a card, the second run is the one that is timed.
Activity time_on_cpu(Workload& workload);

/// The processor's model, as the system names it.
std::string cpu_name();

}  // namespace weft
