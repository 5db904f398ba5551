#pragma once

namespace weft::cudart {

/// The major version of CUDA that this library stands in for.
unsigned cuda_version();

}  // namespace weft::cudart
