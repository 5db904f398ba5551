#pragma once

#include "sim/runtime/system_info.h"

namespace weft::cuda::libcudart {

/// Fills a `cudaDeviceProp`, as this major version of CUDA lays it out.
void write_properties(const SystemInfo& system, GpuId gpu, void* properties);

}  // namespace weft::cuda::libcudart
