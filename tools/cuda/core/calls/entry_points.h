// Finding a call of the driver API by its name, as `cuGetProcAddress` does.
#pragma once

#include <cstdint>

#include "tools/cuda/core/base/status.h"

namespace weft::cuda {

/// `CUdriverProcAddressQueryResult`.
enum class Lookup : int { Found, NotFound, TooOld };

/// A whole call. It gives the form that the call had in that version of CUDA, or null. One that
/// weftsim lacks is found too, and is refused only when it is called. `lookup` may be null.
Status find_entry_point(const char* name, void** function, int version, std::uint64_t flags,
                        Lookup* lookup);

}  // namespace weft::cuda
