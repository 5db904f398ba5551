#pragma once

#include <string>

#include "sim/runtime/runtime.h"

namespace weft::contract {

/// Runs kernels that depend on each rule of the memory system, on data in the first GPU, in the
/// last and in the host. All GPUs must be joined by NVLink.
///
/// Returns what the first wrong result says about the machine, or nothing.
std::string first_broken_rule(Runtime& runtime);

}  // namespace weft::contract
