// Takes the place of cuda_runtime.cpp in a build without a CUDA toolkit.
#include "tools/cuda/card/card.h"

namespace weft::cuda::card {

std::unique_ptr<Cards> open_cards(unsigned /*gpus*/, const Path& /*kernels_folder*/) {
  throw NoGpuError(
      "no usable GPU: this weftsim was built without a CUDA toolkit; install CUDA 12.4 or later, "
      "put nvcc on the PATH, and build again in an empty folder");
}

}  // namespace weft::cuda::card
