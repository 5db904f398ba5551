// Every form of launch.
#include <cstdlib>

#include "tools/cuda/core/code/launch_rules.h"
#include "tools/cuda/core/report/failed_launches.h"
#include "tools/cuda/libcudart/entry.h"

namespace weft::cuda::libcudart {
namespace {

/// `cudaLaunchAttribute`.
struct LaunchAttribute {
  /// `End` leaves room for those of later versions.
  enum class Id : unsigned {
    Ignore,
    Cooperative = 2,
    ClusterShape = 4,
    ProgrammaticEvent = 7,
    Priority = 8,
    CompletionEvent = 12,
    Carveout = 14,
    End = 32
  };

  Id id;
  alignas(8) std::array<int, 16> value;
};

/// `cudaLaunchConfig_t`.
struct LaunchConfig {
  isa::Dim3 grid;
  isa::Dim3 block;
  std::size_t dynamic_shared;
  Stream* stream;
  const LaunchAttribute* attributes = nullptr;
  unsigned attribute_count = 0;
};

struct LaunchWishes {
  LaunchOptions options;
  std::optional<unsigned> carveout{};
};

void require_for_launch(bool holds, const char* cause, Status otherwise = Status::InvalidValue) {
  if (!holds) {
    throw CallFailure(otherwise, cause);
  }
}

LaunchWishes wishes_of(Context& cuda, const LaunchConfig& config, const Stream& stream) {
  using Id = LaunchAttribute::Id;
  LaunchWishes wishes{{-stream.priority, cuda.settings(stream.gpu).stack_limit()}};
  require_for_launch(config.attributes != nullptr || config.attribute_count == 0,
                     "its attributes are a null pointer");
  for (const auto& [id, value] : std::span{config.attributes, config.attribute_count}) {
    require_for_launch(id < Id::End, "it has an attribute that CUDA does not know");
    if (id == Id::Cooperative) {
      wishes.options.is_cooperative = value[0] != 0;
    } else if (id == Id::Priority) {
      wishes.options.priority =
          -std::clamp(value[0], Stream::kGreatestPriority, Stream::kLeastPriority);
    } else if (id == Id::Carveout) {
      wishes.carveout = carveout_from(value[0]);
    } else if (id == Id::ClusterShape && std::max({value[0], value[1], value[2]}) > 1) {
      cuda.unsupported("a launch in clusters");
    } else if (id == Id::ProgrammaticEvent || id == Id::CompletionEvent) {
      cuda.unsupported("a launch that records an event");
    } else if (id != Id::Ignore) {
      cuda.reporter().note_hint("launch attribute " + std::to_string(index_of(id)));
    }
  }
  return wishes;
}

/// Returns the queue that has it.
StreamId submit_launch(Context& cuda, const LaunchConfig& config, const void* kernel,
                       void** arguments) {
  Stream& stream = cuda.streams().resolve(config.stream);
  require_for_launch(stream.gpu == current_gpu(),
                     "its stream belongs to another GPU than the current one; call cudaSetDevice",
                     Status::InvalidResourceHandle);
  Function& function = cuda.modules().function(kernel, stream.gpu);
  const DeviceInfo& device = cuda.system().device(stream.gpu);
  const auto [options, carveout] = wishes_of(cuda, config, stream);
  const Occupancy occupancy = occupancy_of(cuda, function, carveout);
  const isa::LaunchShape shape{config.grid, config.block, Bytes{config.dynamic_shared}};
  check_launch(function, device, occupancy, shape, options.is_cooperative);
  std::vector<ArgumentBytes> values;
  for (const isa::ParameterSlot slot : function.listing.parameters) {
    require_for_launch(arguments != nullptr && arguments[values.size()] != nullptr,
                       "the pointer to one of its arguments is null");
    values.emplace_back(static_cast<const std::byte*>(arguments[values.size()]), slot.size);
  }
  const KernelId decoded = cuda.modules().decode(function);
  const StreamId queue = cuda.streams().enter(stream);
  cuda.driver().launch(queue, decoded, occupancy.applied_to(shape), values, options);
  return queue;
}

bool launches_block() {
  static const bool blocks = [] {
    const char* value = std::getenv("CUDA_LAUNCH_BLOCKING");
    return value != nullptr && std::strtol(value, nullptr, 10) == 1;
  }();
  return blocks;
}

/// For a launch that was turned away before it was looked at.
std::string refusal_for(Status status) {
  switch (status) {
    case Status::NotPermitted: return "a callback may make no CUDA call";
    case Status::InitializationError: return "the child of a fork cannot use its parent's GPUs";
    case Status::IllegalAddress:
    case Status::MisalignedAddress:
    case Status::Assert:
    case Status::LaunchFailure: return "an earlier kernel had faulted";
    default: return description_of(status);
  }
}

}  // namespace

extern "C" {

Status cudaLaunchKernelExC(const LaunchConfig* config, const void* kernel, void** arguments) {
  std::optional<StreamId> queue;
  std::optional<std::string> cause;
  const Status status = Context::call([&](Context& cuda) {
    try {
      queue = submit_launch(cuda, required(config), kernel, arguments);
    } catch (const CallFailure& failure) {
      cause = failure.what();
      throw;
    }
    if (launches_block()) {
      cuda.driver().synchronize(*queue);
      cuda.flush_printing();
    }
  });
  if (status != Status::Success && !queue) {
    FailedLaunches::of_process().add(kernel, status, cause.value_or(refusal_for(status)));
  }
  return status;
}
WEFT_PER_THREAD(cudaLaunchKernelExC, ptsz, 3)

Status cudaLaunchKernel(const void* kernel, isa::Dim3 grid, isa::Dim3 block, void** arguments,
                        std::size_t dynamic_shared, Stream* stream) {
  const LaunchConfig config{grid, block, dynamic_shared, stream};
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
  const LaunchConfig config{grid, block, dynamic_shared, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}
WEFT_PER_THREAD(cudaLaunchCooperativeKernel, ptsz, 6)

}  // extern "C"
}  // namespace weft::cuda::libcudart
