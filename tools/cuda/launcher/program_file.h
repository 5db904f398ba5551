#pragma once

#include <string>

#include "sim/core/files.h"
#include "sim/runtime/system_info.h"

namespace weft::cuda::launcher {

/// The file behind a program's name. Throws InputError.
Path find_program(const std::string& name);

/// The same, but it also throws, with the remedy, if the program cannot run on these simulated
/// GPUs. Scripts pass: only the programs that they start have device code.
Path check_program(const std::string& name, const SystemInfo& system);

/// Leaves a note of each unsupported library that a checked program needs. Where one of them is
/// missing, the program never starts, and so cannot say it.
void note_linked_libraries(const Path& file, const Path& exchange);
}  // namespace weft::cuda::launcher
