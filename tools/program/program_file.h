#pragma once

#include <string>

#include "sim/core/files.h"
#include "sim/runtime/system_info.h"

namespace weft::program {

/// The file behind a program's name. Throws InputError, with the remedy, if it cannot run on these
/// GPUs. Scripts pass: only the programs that they start have device code.
Path check_program(const std::string& name, const SystemInfo& system);

}  // namespace weft::program
