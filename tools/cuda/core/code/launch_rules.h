// What a GPU lets a kernel have.
#pragma once

#include "tools/cuda/core/base/status.h"
#include "tools/cuda/core/code/occupancy.h"

namespace weft::cuda {

constexpr isa::Dim3 kLargestBlock{kMaxThreadsPerBlock, kMaxThreadsPerBlock, 64};
constexpr isa::Dim3 kLargestGrid{0x7fff'ffff, 0xffff, 0xffff};

/// The most shared memory that one block can be given.
Bytes shared_per_block(const DeviceInfo& device);
/// As its registers and its launch bounds allow.
unsigned threads_per_block(const Function& function, const DeviceInfo& device);

/// Throws CallFailure, with the status that a card gives and the cause. For a grid or a block
/// that no GPU allows it is `bad_shape`, on which CUDA's versions differ.
void check_launch(const Function& function, const DeviceInfo& device, const Occupancy& occupancy,
                  const isa::LaunchShape& shape, bool is_cooperative, Status bad_shape);

}  // namespace weft::cuda
