// What a program may ask and set about its kernels.
#include "tools/cuda/core/calls/kernels.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {

extern "C" {

Status cudaFuncGetAttributes(FunctionAttributes* attributes, const void* kernel) {
  return Context::call([&](Context& cuda) {
    const Function& function = function_of(cuda, kernel);
    required(attributes) = attributes_of(cuda, function);
  });
}

Status cudaKernelSetAttributeForDevice(const void* kernel, FunctionAttribute attribute, int value,
                                       int device) {
  return Context::call([&](Context& cuda) {
    set_attribute(cuda, cuda.modules().function(kernel, cuda.gpu(device)), attribute, value);
  });
}

Status cudaFuncSetAttribute(const void* kernel, FunctionAttribute attribute, int value) {
  return Context::call(
      [&](Context& cuda) { set_attribute(cuda, function_of(cuda, kernel), attribute, value); });
}

Status cudaFuncSetCacheConfig(const void* kernel, CachePreference preference) {
  return Context::call(
      [&](Context& cuda) { set_cache_preference(cuda, kernel, current_gpu(), preference); });
}

Status cudaFuncSetSharedMemConfig() { return accept_hint("cudaFuncSetSharedMemConfig"); }

Status cudaFuncGetName(const char** name, const void* kernel) {
  return Context::call(
      [&](Context& cuda) { required(name) = function_of(cuda, kernel).listing.name.c_str(); });
}

Status cudaFuncGetParamInfo(const void* kernel, std::size_t index, std::size_t* offset,
                            std::size_t* size) {
  return Context::call([&](Context& cuda) {
    const isa::ParameterSlot slot = parameter_of(function_of(cuda, kernel), index);
    required(offset) = slot.offset;
    give_if_wanted<std::size_t>(size, slot.size);
  });
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(unsigned* blocks, const void* kernel,
                                                              int threads,
                                                              std::size_t dynamic_shared,
                                                              unsigned flags) {
  return Context::call([&](Context& cuda) {
    check_occupancy_flags(flags);
    required(blocks) =
        resident_blocks(cuda, function_of(cuda, kernel), threads, Bytes{dynamic_shared});
  });
}

Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(unsigned* blocks, const void* kernel,
                                                     int threads, std::size_t dynamic_shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                dynamic_shared, 0);
}

Status cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* kernel,
                                                 unsigned blocks, int threads) {
  return Context::call([&](Context& cuda) {
    required(bytes) = dynamic_shared_for(cuda, function_of(cuda, kernel), blocks, threads).count();
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
