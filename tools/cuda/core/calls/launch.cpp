#include "tools/cuda/core/calls/launch.h"

#include <cstdlib>

#include "tools/cuda/core/calls/kernels.h"
#include "tools/cuda/core/code/launch_rules.h"
#include "tools/cuda/core/report/failed_launches.h"

namespace weft::cuda {
namespace {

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
                       void** arguments, Status bad_shape) {
  Stream& stream = cuda.streams().resolve(config.stream);
  require_for_launch(stream.gpu == this_thread().gpu,
                     "its stream belongs to another GPU than the current one; call cudaSetDevice",
                     Status::InvalidResourceHandle);
  Function& function = cuda.modules().function(kernel, stream.gpu);
  const DeviceInfo& device = cuda.system().device(stream.gpu);
  const auto [options, carveout] = wishes_of(cuda, config, stream);
  const Occupancy occupancy = occupancy_of(cuda, function, carveout);
  check_launch(function, device, occupancy, config.shape, options.is_cooperative, bad_shape);
  std::vector<ArgumentBytes> values;
  for (const isa::ParameterSlot slot : function.listing.parameters) {
    require_for_launch(arguments != nullptr && arguments[values.size()] != nullptr,
                       "the pointer to one of its arguments is null");
    values.emplace_back(static_cast<const std::byte*>(arguments[values.size()]), slot.size);
  }
  const KernelId decoded = cuda.modules().decode(function);
  const StreamId queue = cuda.streams().enter(stream);
  cuda.driver().launch(queue, decoded, occupancy.applied_to(config.shape), values, options);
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

Status launch_kernel(const void* kernel, const std::optional<LaunchConfig>& config,
                     void** arguments, Status bad_shape) {
  std::optional<StreamId> queue;
  std::optional<std::string> cause;
  const Status status = Context::call([&](Context& cuda) {
    try {
      require(config.has_value());
      queue = submit_launch(cuda, *config, kernel, arguments, bad_shape);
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

}  // namespace weft::cuda
