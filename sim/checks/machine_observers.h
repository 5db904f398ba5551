#pragma once

#include "sim/observe/observer_choice.h"
#include "sim/runtime/machine.h"

namespace weft::checks {

/// Adds the observers that both kinds of machine can have. Throws SettingError.
void add_observers(Observers& observers, const MachineOptions& options,
                   const ObserverChoice& chosen, bool has_timing);

}  // namespace weft::checks
