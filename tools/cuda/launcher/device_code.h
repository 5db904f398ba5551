#pragma once

#include "sim/core/error.h"
#include "sim/isa/listing/cubin.h"
#include "tools/cuda/launcher/fat_binary.h"

namespace weft::cuda::launcher {

struct DeviceCode {
  isa::Listing listing;
  isa::CompilerNotes notes;
};

/// On a card, this is `cudaErrorNoKernelImageForDevice`.
class NoCodeForGpu : public InputError {
 public:
  using InputError::InputError;
};

/// The code that a GPU of this architecture would run. The toolkit's programs extract, compile and
/// disassemble it once; what they made is kept in `cache_folder`. Throws InputError.
DeviceCode load_device_code(const FatBinary& binary, unsigned architecture);

/// WEFTSIM_CACHE, or `weftsim` among the user's caches. Empty if there is neither.
Path cache_folder();

}  // namespace weft::cuda::launcher
