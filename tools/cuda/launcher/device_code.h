#pragma once

#include "sim/core/error.h"
#include "sim/isa/listing/cubin.h"
#include "tools/cuda/launcher/fat_binary.h"

namespace weft::cuda::launcher {

/// On a card, this is `cudaErrorNoKernelImageForDevice`.
class NoCodeForGpu : public InputError {
 public:
  using InputError::InputError;
};

// The toolkit's programs make these once, and what they made is kept in `cache_folder`. Both throw
// InputError.

/// The code that a GPU of this architecture would run, extracted or compiled from PTX.
std::vector<std::byte> cubin_for(const FatBinary& binary, unsigned architecture);
/// As isa::Cubin needs it.
std::string disassemble(std::span<const std::byte> cubin);

/// The one among these, by their architectures, that such a GPU would run. Throws NoCodeForGpu.
std::vector<std::byte> cubin_for(const std::map<unsigned, std::vector<std::byte>>& cubins,
                                 unsigned architecture);

/// WEFTSIM_CACHE, or `weftsim` among the user's caches. Empty if there is neither.
Path cache_folder();

}  // namespace weft::cuda::launcher
