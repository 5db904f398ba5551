#pragma once

#include <memory>

#include "models/platform/system.h"
#include "sim/runtime/driver.h"

namespace weft {

enum class BackendKind { Sim, Functional, Cuda, Cpu };

/// Throws InputError.
BackendKind backend_named(std::string_view name);
std::string name_of(BackendKind kind);

/// The timing model, or the machine that only computes results. A card or the CPU is no Machine.
std::unique_ptr<Machine> make_machine(BackendKind kind, const System& system,
                                      MachineOptions options);

}  // namespace weft
