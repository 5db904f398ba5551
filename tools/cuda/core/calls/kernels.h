// What a program may ask and set about its kernels.
#pragma once

#include "tools/cuda/core/code/occupancy.h"
#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

/// `cudaFuncAttribute`.
enum class FunctionAttribute : int {
  DynamicSharedLimit = 8,
  PreferredCarveout,
  ClusterWidth = 11,
  ClusterHeight,
  ClusterDepth,
  LargeClustersAllowed,
  ClusterScheduling
};

/// `cudaFuncAttributes`.
struct FunctionAttributes {
  std::size_t shared_bytes;
  std::size_t constant_bytes;
  std::size_t local_bytes;
  unsigned threads_per_block;
  unsigned registers;
  unsigned ptx_architecture;
  unsigned architecture;
  int caches_in_l1;
  int dynamic_shared_limit;
  int preferred_carveout;
  int needs_clusters;
  std::array<unsigned, 3> cluster_shape;
  int cluster_scheduling;
  int allows_large_clusters;
  std::array<int, 16> reserved{};
};

/// On the GPU that its module was loaded for, or else on the current one.
Function& function_of(Context& cuda, const void* kernel);
FunctionAttributes attributes_of(Context& cuda, const Function& function);
void set_attribute(Context& cuda, Function& function, FunctionAttribute attribute, int value);
/// `kernel` is its function on the host.
void set_cache_preference(Context& cuda, const void* kernel, GpuId gpu, CachePreference preference);
isa::ParameterSlot parameter_of(const Function& function, std::size_t index);

/// None for -1, which is CUDA's default.
std::optional<unsigned> carveout_from(int percent);
Occupancy occupancy_of(Context& cuda, const Function& function,
                       std::optional<unsigned> launch_carveout = std::nullopt);
void check_occupancy_flags(unsigned flags);
/// How many such blocks an SM holds.
unsigned resident_blocks(Context& cuda, const Function& function, int threads,
                         Bytes dynamic_shared);
struct FullestLaunch {
  unsigned blocks = 0;  ///< As many as fill the GPU.
  unsigned threads = 0;
};

/// The largest block with which an SM holds the most threads. A limit of 0 is none.
FullestLaunch fullest_launch(Context& cuda, const Function& function, int most_threads,
                             const std::function<Bytes(int threads)>& dynamic_shared_for);
/// What each block can have if an SM is to hold so many.
Bytes dynamic_shared_for(Context& cuda, const Function& function, unsigned blocks, int threads);

}  // namespace weft::cuda
