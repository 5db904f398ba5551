// How a GPU's counters tell the time for which each of its parts was in use.
#pragma once

#include "models/critical_path/gauge.h"
#include "models/platform/gpu.h"

namespace weft {

/// How long each kind of part was in use for kernels: the mean of all of that kind.
std::vector<PartUse> part_use(const Gpu& gpu);

/// The same for each SM and slice by itself, since one that is saturated holds up its kernel.
GpuGauges kernel_gauges(Gpu& gpu);
/// The parts that a copy needs. One within the GPU shares them with kernels, but a link is so much
/// slower that a copy over it waits only for its own bytes.
GpuGauges copy_gauges(Gpu& gpu, bool is_within_gpu);

}  // namespace weft
