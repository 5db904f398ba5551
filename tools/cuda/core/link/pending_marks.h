// The ends of a program's named ranges, and the notes about its collectives, wait here for its next
// CUDA call. At most their order among its commands matters, and so a mark neither starts the
// machine nor takes a turn at it.
#pragma once

#include <string>

#include "tools/cuda/core/link/driver_link.h"

namespace weft::cuda {

/// From any thread. `name` must last for ever.
void note_mark(const std::string& name, bool opens);
void note_collective(const CollectiveNote& note);
void pass_on_marks(DriverLink& driver);

}  // namespace weft::cuda
