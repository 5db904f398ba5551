// Launching a kernel.
#pragma once

#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

struct LaunchConfig {
  isa::LaunchShape shape;
  Stream* stream;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
  void** extra = nullptr;  ///< Where the driver API may have the arguments instead.
};

/// Checks a node's launch, and keeps the result in it.
Function& check_node(Context& cuda, work::Kernel& node, Status bad_shape = Status::InvalidValue);
/// With the limits that the GPU has now.
LaunchOptions current_options(Context& cuda, GpuId gpu, LaunchOptions options);
/// The launch as a graph's node, with copies of its arguments.
work::Kernel kernel_work(Context& cuda, const void* kernel, const isa::LaunchShape& shape,
                         void** arguments, void** extra,
                         std::vector<LaunchAttribute> attributes = {},
                         Status bad_shape = Status::InvalidValue);

struct ClusterRoom {
  unsigned resident;  ///< Of the launch's clusters. Zero if it has none.
  unsigned largest;   ///< The blocks in the largest cluster that it could have.
};
ClusterRoom cluster_room(Context& cuda, const void* kernel, const LaunchConfig& config);

/// For a launch that ends there: waits if CUDA_LAUNCH_BLOCKING says so.
void block_if_asked(Context& cuda, StreamId queue);

/// A whole call, not a part of one: a launch that the context turns away is reported too, as is one
/// without a config. `kernel` is its function on the host. `bad_shape` is as for `check_launch`.
Status launch_kernel(const void* kernel, const std::optional<LaunchConfig>& config,
                     void** arguments, Status bad_shape);

}  // namespace weft::cuda
