// What a program may ask and set about its kernels.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {
namespace {

/// By `CUfunction_attribute`.
int function_attribute(Context& cuda, const Function& function, unsigned attribute) {
  const FunctionAttributes all = attributes_of(cuda, function);
  const auto as_ints = [](auto... values) { return std::array{static_cast<int>(values)...}; };
  const std::array values = as_ints(
      all.threads_per_block, all.shared_bytes, all.constant_bytes, all.local_bytes, all.registers,
      all.ptx_architecture, all.architecture, all.caches_in_l1, all.dynamic_shared_limit,
      all.preferred_carveout, all.needs_clusters, all.cluster_shape[0], all.cluster_shape[1],
      all.cluster_shape[2], all.allows_large_clusters, all.cluster_scheduling);
  require(attribute < values.size());
  return values.at(attribute);
}

using SharedForBlock = std::size_t (*)(int threads);

}  // namespace

extern "C" {

Status cuFuncGetAttribute(int* value, unsigned attribute, const void* function) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    required(value) = function_attribute(cuda, function_of(cuda, function), attribute);
  });
}
Status cuKernelGetAttribute(int* value, unsigned attribute, const void* kernel, int device) {
  return driver_call(Needs::Init, [&](Context& cuda) {
    required(value) =
        function_attribute(cuda, cuda.modules().function(kernel, cuda.gpu(device)), attribute);
  });
}

WEFT_SAME(cuFuncSetAttribute, cudaFuncSetAttribute, 3, Context)
Status cuKernelSetAttribute(FunctionAttribute attribute, int value, const void* kernel,
                            int device) {
  return as_runtime_does<cudaKernelSetAttributeForDevice>(Needs::Init, kernel, attribute, value,
                                                          device);
}

WEFT_SAME(cuFuncSetCacheConfig, cudaFuncSetCacheConfig, 2, Context)
Status cuKernelSetCacheConfig(const void* kernel, CachePreference preference, int device) {
  return driver_call(Needs::Init, [&](Context& cuda) {
    set_cache_preference(cuda, kernel, cuda.gpu(device), preference);
  });
}

Status cuFuncSetSharedMemConfig() {
  return as_driver(Needs::Context, [] { return accept_hint("cuFuncSetSharedMemConfig"); });
}

WEFT_SAME(cuFuncGetName, cudaFuncGetName, 2, Init)
WEFT_SAME(cuKernelGetName, cudaFuncGetName, 2, Init)
WEFT_SAME(cuFuncGetParamInfo, cudaFuncGetParamInfo, 4, Init)
WEFT_SAME(cuKernelGetParamInfo, cudaFuncGetParamInfo, 4, Init)

Status cuFuncLoad(const void* function) {
  return driver_call(Needs::Context, [&](Context& cuda) { function_of(cuda, function); });
}

Status cuFuncIsLoaded(int* is_loaded, const void* function) {
  give_if_wanted(is_loaded, 1);
  return is_loaded != nullptr ? cuFuncLoad(function) : Status::InvalidValue;
}

Status cuKernelGetFunction(const void** function, const void* kernel) {
  give_if_wanted(function, kernel);
  return function != nullptr ? cuFuncLoad(kernel) : Status::InvalidValue;
}

WEFT_SAME(cuOccupancyMaxActiveBlocksPerMultiprocessor,
          cudaOccupancyMaxActiveBlocksPerMultiprocessor, 4, Context)
WEFT_SAME(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
          cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 5, Context)
WEFT_SAME(cuOccupancyAvailableDynamicSMemPerBlock, cudaOccupancyAvailableDynamicSMemPerBlock, 4,
          Context)

Status cuOccupancyMaxPotentialBlockSizeWithFlags(unsigned* blocks, unsigned* threads,
                                                 const void* function, SharedForBlock shared_for,
                                                 std::size_t dynamic_shared, int most_threads,
                                                 unsigned flags) {
  return driver_call(Needs::Context, [&](Context& cuda) {
    check_occupancy_flags(flags);
    const FullestLaunch best = fullest_launch(
        cuda, function_of(cuda, function), most_threads,
        [&](int size) { return Bytes{shared_for != nullptr ? shared_for(size) : dynamic_shared}; });
    required(blocks) = best.blocks;
    required(threads) = best.threads;
  });
}
Status cuOccupancyMaxPotentialBlockSize(unsigned* blocks, unsigned* threads, const void* function,
                                        SharedForBlock shared_for, std::size_t dynamic_shared,
                                        int most_threads) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, function, shared_for,
                                                   dynamic_shared, most_threads, 0);
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
