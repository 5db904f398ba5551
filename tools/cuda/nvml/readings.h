// What NVML reads from the running machine. The first reading starts it, as a CUDA call does. All
// of these throw Failure.
#pragma once

#include "tools/cuda/nvml/inventory.h"

namespace weft::cuda::nvml {

/// Since the run began.
std::uint64_t millijoules_of(const Card& card);
/// The mean since this was last asked at an earlier simulated time, or since the run began.
unsigned milliwatts_of(const Card& card);
Bytes unused_memory_of(const Card& card);

}  // namespace weft::cuda::nvml
