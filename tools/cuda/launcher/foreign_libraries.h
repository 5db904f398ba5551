// Libraries that reach GPUs by ways that are not documented, so that their work is not simulated.
#pragma once

#include <optional>

#include "sim/runtime/activity.h"

namespace weft::cuda::launcher {

/// Says so, if the library's file has the name of one of NVIDIA's.
std::optional<Finding> finding_about_library(std::string_view file);

/// Whether these constants of a program or a library are those of CUDA's static runtime.
bool shows_static_runtime(std::string_view constants);

// These run within the program, maybe before this library's static objects exist, and leave notes.
void note_loaded_libraries();
/// What `dlopen` should have in place of `file`, which may be null. Any path to the driver or to
/// NVML leads to its stand-in, but one that would need more of the driver finds none. `caller` is
/// in the code that asks for it.
const char* file_to_open(const char* file, const void* caller);

}  // namespace weft::cuda::launcher
