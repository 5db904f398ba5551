// Finding a call of the driver API by its name, as `cuGetProcAddress` does.
#pragma once

#include <cstdint>

namespace weft::cuda {

/// `CUdriverProcAddressQueryResult`.
enum class Lookup : int { Found, NotFound, TooOld };

struct EntryPoint {
  void* function;
  Lookup lookup;
};

/// The form that the call had in that version of CUDA. One that weftsim lacks is found too, and is
/// refused only when it is called. Throws CallFailure.
EntryPoint find_entry_point(const char* name, int version, std::uint64_t flags);

}  // namespace weft::cuda
