// Libraries that reach GPUs by another way than libcudart, so that their work is not simulated.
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
/// If the file, which may be null, is the driver. That counts even where it is missing, unlike a
/// library that a program only tries for. `caller` is in the code that asks for it.
void note_wish_for_driver(const char* file, const void* caller);

}  // namespace weft::cuda::launcher
