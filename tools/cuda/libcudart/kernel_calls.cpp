// What a program may ask and set about its kernels.
#include "tools/cuda/core/code/launch_rules.h"
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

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
  std::array<int, 22> of_clusters_and_reserved{};
};

/// `cudaFuncAttribute`. Those from 10 on are about clusters.
enum class FunctionAttribute : int {
  DynamicSharedLimit = 8,
  PreferredCarveout,
  LargeClustersAllowed = 14,
  ClusterScheduling
};

void set_attribute(Context& cuda, Function& function, FunctionAttribute attribute, int value) {
  using enum FunctionAttribute;
  require(attribute >= DynamicSharedLimit && attribute <= ClusterScheduling);
  if (attribute == DynamicSharedLimit) {
    const Bytes limit{static_cast<unsigned>(value)};
    require(limit + Bytes{function.listing.shared_bytes} <=
            shared_per_block(cuda.system().device(function.gpu)));
    function.dynamic_shared_limit = limit;
  } else if (attribute == PreferredCarveout) {
    function.carveout = carveout_from(value);
  } else if (attribute >= LargeClustersAllowed) {
    cuda.reporter().note_hint("a kernel's preferences for clusters");
  } else {
    cuda.unsupported("a kernel's cluster attribute");
  }
}

isa::LaunchShape row_of(int threads, std::size_t dynamic_shared) {
  require(threads > 0);
  return {{}, {static_cast<unsigned>(threads)}, Bytes{dynamic_shared}};
}

}  // namespace

std::optional<unsigned> carveout_from(int percent) {
  if (percent < -1 || percent > 100) {
    throw CallFailure(Status::InvalidValue, "its carve-out is no percentage");
  }
  return percent == -1 ? std::nullopt : std::optional{static_cast<unsigned>(percent)};
}

Occupancy occupancy_of(Context& cuda, const Function& function,
                       std::optional<unsigned> launch_carveout) {
  return {function, cuda.system().device(function.gpu),
          static_cast<CachePreference>(cuda.settings(function.gpu).cache_preference),
          launch_carveout};
}

extern "C" {

Status cudaFuncGetAttributes(FunctionAttributes* attributes, const void* kernel) {
  return Context::call([&](Context& cuda) {
    const Function& function = cuda.modules().function(kernel, current_gpu());
    required(attributes) = {function.listing.shared_bytes,
                            function.notes.constant_bytes,
                            function.listing.local_bytes,
                            threads_per_block(function, cuda.system().device(function.gpu)),
                            function.listing.registers,
                            function.notes.ptx_architecture,
                            function.listing.architecture,
                            0,
                            static_cast<int>(function.dynamic_shared_limit.count()),
                            function.carveout ? static_cast<int>(*function.carveout) : -1};
  });
}

Status cudaKernelSetAttributeForDevice(const void* kernel, FunctionAttribute attribute, int value,
                                       int device) {
  return Context::call([&](Context& cuda) {
    set_attribute(cuda, cuda.modules().function(kernel, cuda.gpu(device)), attribute, value);
  });
}

Status cudaFuncSetAttribute(const void* kernel, FunctionAttribute attribute, int value) {
  return Context::call([&](Context& cuda) {
    set_attribute(cuda, cuda.modules().function(kernel, current_gpu()), attribute, value);
  });
}

Status cudaFuncSetCacheConfig(const void* kernel, CachePreference preference) {
  return Context::call([&](Context& cuda) {
    require(preference <= CachePreference::Equal);
    cuda.modules().function(kernel, current_gpu()).cache_preference = preference;
  });
}

Status cudaFuncSetSharedMemConfig() { return accept_hint("cudaFuncSetSharedMemConfig"); }

Status cudaFuncGetName(const char** name, const void* kernel) {
  return Context::call([&](Context& cuda) {
    required(name) = cuda.modules().function(kernel, current_gpu()).listing.name.c_str();
  });
}

Status cudaFuncGetParamInfo(const void* kernel, std::size_t index, std::size_t* offset,
                            std::size_t* size) {
  return Context::call([&](Context& cuda) {
    const auto& parameters = cuda.modules().function(kernel, current_gpu()).listing.parameters;
    require(index < parameters.size());
    required(offset) = parameters[index].offset;
    if (size != nullptr) {
      *size = parameters[index].size;
    }
  });
}

// The only flag is about a caching mode that these GPUs do not have.
Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(unsigned* blocks, const void* kernel,
                                                              int threads,
                                                              std::size_t dynamic_shared,
                                                              unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(flags <= 1);
    required(blocks) = occupancy_of(cuda, cuda.modules().function(kernel, current_gpu()))
                           .resident_blocks(row_of(threads, dynamic_shared));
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
    const Occupancy occupancy = occupancy_of(cuda, cuda.modules().function(kernel, current_gpu()));
    require(blocks != 0 && blocks <= occupancy.resident_blocks(row_of(threads, 0)));
    required(bytes) = occupancy.dynamic_shared_for(blocks).count();
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
