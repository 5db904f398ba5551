// Launches, and what a program may ask and set about its kernels.
#include "tools/cudart/calls/entry.h"
#include "tools/cudart/core/launch_rules.h"

namespace weft::cudart {
namespace {

/// `cudaLaunchAttribute`.
struct LaunchAttribute {
  enum class Id : int { Ignore, Cooperative = 2, ClusterShape = 4, Priority = 8 };

  Id id;
  alignas(8) std::array<int, 16> value;
};

/// `cudaLaunchConfig_t`.
struct LaunchConfig {
  isa::LaunchShape shape;
  Stream* stream;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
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
  std::array<int, 22> of_clusters_and_reserved{};
};

enum class FunctionAttribute : int { DynamicSharedLimit = 8, PreferredCarveout };

LaunchOptions options_of(Context& cuda, const LaunchConfig& config, const Stream& stream) {
  using Id = LaunchAttribute::Id;
  LaunchOptions options{-stream.priority, cuda.settings(stream.gpu).stack_limit()};
  for (const auto& [id, value] : std::span{config.attributes, config.attribute_count}) {
    constexpr std::array kNeedEvents{Id{7}, Id{12}};
    if (id == Id::Cooperative) {
      options.is_cooperative = value[0] != 0;
    } else if (id == Id::Priority) {
      options.priority = -std::clamp(value[0], Stream::kGreatestPriority, Stream::kLeastPriority);
    } else if (id == Id::ClusterShape && std::max({value[0], value[1], value[2]}) > 1) {
      cuda.unsupported("a launch in clusters");
    } else if (std::ranges::count(kNeedEvents, id) != 0) {
      cuda.unsupported("a launch that records an event");
    } else if (id != Id::Ignore) {
      cuda.reporter().note_hint("launch attribute " + std::to_string(index_of(id)));
    }
  }
  return options;
}

isa::LaunchShape row_of(int threads, std::size_t dynamic_shared) {
  require(threads > 0);
  return {{}, {static_cast<unsigned>(threads)}, Bytes{dynamic_shared}};
}

}  // namespace

extern "C" {

Status cudaLaunchKernelExC(const LaunchConfig* config, const void* kernel, void** arguments) {
  return Context::call([&](Context& cuda) {
    Stream& stream = cuda.streams().resolve(required(config).stream);
    require(stream.gpu == current_gpu(), Status::InvalidResourceHandle);
    Function& function = cuda.modules().function(kernel, stream.gpu);
    const LaunchOptions options = options_of(cuda, *config, stream);
    check_launch(function, cuda.system().device(stream.gpu), config->shape, options.is_cooperative);
    std::vector<ArgumentBytes> values;
    for (const isa::ParameterSlot slot : function.listing.parameters) {
      require(arguments != nullptr && arguments[values.size()] != nullptr);
      values.emplace_back(static_cast<const std::byte*>(arguments[values.size()]), slot.size);
    }
    const KernelId decoded = cuda.modules().decode(function);
    cuda.driver().launch(cuda.streams().enter(stream), decoded, config->shape, values, options);
  });
}
WEFT_PER_THREAD(cudaLaunchKernelExC, ptsz, 3)

Status cudaLaunchKernel(const void* kernel, isa::Dim3 grid, isa::Dim3 block, void** arguments,
                        std::size_t dynamic_shared, Stream* stream) {
  const LaunchConfig config{{grid, block, Bytes{dynamic_shared}}, stream};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}
WEFT_PER_THREAD(cudaLaunchKernel, ptsz, 6)

Status __cudaLaunchKernel(const void* kernel, isa::Dim3 grid, isa::Dim3 block, void** arguments,
                          std::size_t dynamic_shared, Stream* stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, dynamic_shared, stream);
}
WEFT_PER_THREAD(__cudaLaunchKernel, ptsz, 6)

Status cudaLaunchCooperativeKernel(const void* kernel, isa::Dim3 grid, isa::Dim3 block,
                                   void** arguments, std::size_t dynamic_shared, Stream* stream) {
  const LaunchAttribute cooperative{LaunchAttribute::Id::Cooperative, {1}};
  const LaunchConfig config{{grid, block, Bytes{dynamic_shared}}, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}
WEFT_PER_THREAD(cudaLaunchCooperativeKernel, ptsz, 6)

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
                            function.preferred_carveout};
  });
}

Status cudaKernelSetAttributeForDevice(const void* kernel, FunctionAttribute attribute, int value,
                                       int device) {
  return Context::call([&](Context& cuda) {
    Function& function = cuda.modules().function(kernel, cuda.gpu(device));
    if (attribute == FunctionAttribute::DynamicSharedLimit) {
      const Bytes limit{static_cast<unsigned>(value)};
      require(limit + Bytes{function.listing.shared_bytes} <=
              shared_per_block(cuda.system().device(function.gpu)));
      function.dynamic_shared_limit = limit;
    } else if (attribute == FunctionAttribute::PreferredCarveout) {
      require(value >= -1 && value <= 100);
      function.preferred_carveout = value;
      cuda.reporter().note_hint("cudaFuncAttributePreferredSharedMemoryCarveout");
    } else {
      require(attribute > FunctionAttribute::PreferredCarveout && index_of(attribute) < 16);
      cuda.unsupported("a kernel's cluster attribute");
    }
  });
}

Status cudaFuncSetAttribute(const void* kernel, FunctionAttribute attribute, int value) {
  return cudaKernelSetAttributeForDevice(kernel, attribute, value, static_cast<int>(current_gpu()));
}

Status cudaFuncSetCacheConfig() { return accept_hint("cudaFuncSetCacheConfig"); }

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

Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(unsigned* blocks, const void* kernel,
                                                     int threads, std::size_t dynamic_shared) {
  return Context::call([&](Context& cuda) {
    const Function& function = cuda.modules().function(kernel, current_gpu());
    required(blocks) = resident_blocks(function, cuda.system().device(function.gpu),
                                       row_of(threads, dynamic_shared));
  });
}

// The only flag is about a caching mode that these GPUs do not have.
Status cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(unsigned* blocks, const void* kernel,
                                                              int threads,
                                                              std::size_t dynamic_shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, dynamic_shared);
}

Status cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* kernel, int blocks,
                                                 int threads) {
  return Context::call([&](Context& cuda) {
    const Function& function = cuda.modules().function(kernel, current_gpu());
    const auto too_much = [&](std::size_t size) {
      return resident_blocks(function, cuda.system().device(function.gpu), row_of(threads, size)) <
             static_cast<unsigned>(blocks);
    };
    require(blocks > 0 && !too_much(0));
    required(bytes) = 0;
    for (std::size_t step = std::size_t{1} << 24; step != 0; step /= 2) {
      *bytes += too_much(*bytes + step) ? 0 : step;
    }
  });
}

}  // extern "C"
}  // namespace weft::cudart
