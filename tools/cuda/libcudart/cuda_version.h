#pragma once

namespace weft::cuda::libcudart {

/// The major version of CUDA that this library stands in for.
unsigned cuda_version();

}  // namespace weft::cuda::libcudart
