// Every form of launch.
#include "tools/cuda/core/calls/launch.h"
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUlaunchConfig`.
struct DriverLaunchConfig {
  isa::Dim3 grid;
  isa::Dim3 block;
  unsigned dynamic_shared;
  Stream* stream;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;

  [[nodiscard]] LaunchConfig with(void** extra) const {
    return {{grid, block, Bytes{dynamic_shared}}, stream, attributes, attribute_count, extra};
  }
};

Status call_for_cluster_room(unsigned* answer, const void* function,
                             const DriverLaunchConfig* config, unsigned ClusterRoom::*figure) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    required(answer) = cluster_room(cuda, function, required(config).with(nullptr)).*figure;
  });
}

}  // namespace

extern "C" {

Status cuLaunchKernelEx(const DriverLaunchConfig* config, const void* function, void** arguments,
                        void** extra) {
  return as_driver(Needs::Context, [&] {
    return launch_kernel(function,
                         config != nullptr ? std::optional{config->with(extra)} : std::nullopt,
                         arguments, Status::InvalidValue);
  });
}
WEFT_PER_THREAD(cuLaunchKernelEx, ptsz, 4)

Status cuLaunchKernel(const void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned dynamic_shared,
                      Stream* stream, void** arguments, void** extra) {
  const DriverLaunchConfig config{
      {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, dynamic_shared, stream};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}
WEFT_PER_THREAD(cuLaunchKernel, ptsz, 11)

Status cuLaunchCooperativeKernel(const void* function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned dynamic_shared, Stream* stream,
                                 void** arguments) {
  const LaunchAttribute cooperative{LaunchAttribute::Id::Cooperative, {1}};
  const DriverLaunchConfig config{{grid_x, grid_y, grid_z},
                                  {block_x, block_y, block_z},
                                  dynamic_shared,
                                  stream,
                                  &cooperative,
                                  1};
  return cuLaunchKernelEx(&config, function, arguments, nullptr);
}
WEFT_PER_THREAD(cuLaunchCooperativeKernel, ptsz, 10)

Status cuOccupancyMaxActiveClusters(unsigned* clusters, const void* function,
                                    const DriverLaunchConfig* config) {
  return call_for_cluster_room(clusters, function, config, &ClusterRoom::resident);
}
Status cuOccupancyMaxPotentialClusterSize(unsigned* blocks, const void* function,
                                          const DriverLaunchConfig* config) {
  return call_for_cluster_room(blocks, function, config, &ClusterRoom::largest);
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
