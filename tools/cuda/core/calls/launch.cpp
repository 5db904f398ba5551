#include "tools/cuda/core/calls/launch.h"

#include <cstdlib>

#include "tools/cuda/core/calls/capture.h"
#include "tools/cuda/core/calls/kernels.h"
#include "tools/cuda/core/calls/stream_attributes.h"
#include "tools/cuda/core/code/argument_list.h"
#include "tools/cuda/core/code/cluster_rules.h"
#include "tools/cuda/core/code/failed_launches.h"
#include "tools/cuda/core/code/launch_rules.h"

namespace weft::cuda {
namespace {

struct LaunchWishes {
  LaunchOptions options;
  std::optional<unsigned> carveout{};
  std::optional<isa::Dim3> cluster{};
};

void require_for_launch(bool holds, const char* cause, Status otherwise = Status::InvalidValue) {
  if (!holds) {
    throw CallFailure(otherwise, cause);
  }
}

std::string name_of_hint(LaunchAttribute::Id id) {
  using Id = LaunchAttribute::Id;
  static const std::map<Id, std::string> kNames{
      {Id::AccessWindow, "AccessPolicyWindow"},
      {Id::WaitPolicy, "SynchronizationPolicy"},
      {Id::ClusterScheduling, "ClusterSchedulingPolicyPreference"},
      {Id::DomainMap, "MemSyncDomainMap"},
      {Id::Domain, "MemSyncDomain"}};
  return kNames.contains(id) ? "cudaLaunchAttribute" + kNames.at(id)
                             : "launch attribute " + std::to_string(index_of(id));
}

LaunchWishes wishes_of(Context& cuda, std::span<const LaunchAttribute> attributes, GpuId gpu,
                       int priority) {
  using Id = LaunchAttribute::Id;
  LaunchWishes wishes{current_options(cuda, gpu, {-priority})};
  wishes.options.collective = this_thread().collective;
  for (const auto& [id, value] : attributes) {
    require_for_launch(id < Id::End, "it has an attribute that CUDA does not know");
    if (id == Id::Cooperative) {
      wishes.options.is_cooperative = value[0] != 0;
    } else if (id == Id::Priority) {
      wishes.options.priority =
          -std::clamp(value[0], Stream::kGreatestPriority, Stream::kLeastPriority);
    } else if (id == Id::Carveout) {
      wishes.carveout = carveout_from(value[0]);
    } else if (id == Id::ClusterShape) {
      wishes.cluster = isa::Dim3{static_cast<unsigned>(value[0]), static_cast<unsigned>(value[1]),
                                 static_cast<unsigned>(value[2])};
    } else if (id == Id::StartsEarly) {
      wishes.options.starts_early = value[0] != 0;
    } else if (id == Id::ProgrammaticEvent || id == Id::CompletionEvent) {
      cuda.unsupported("a launch that records an event");
    } else if (id == Id::DeviceUpdatable && value[0] != 0) {
      cuda.unsupported("a kernel node that kernels update");
    } else if (id != Id::Ignore) {
      if (id == Id::AccessWindow) {
        check_window(value);
      }
      cuda.reporter().note_hint(name_of_hint(id));
    }
  }
  return wishes;
}

struct CheckedLaunch {
  Function& function;
  isa::LaunchShape shape;
  LaunchOptions options;
};

/// `priority` is the stream's, which an attribute may replace.
CheckedLaunch checked_launch(Context& cuda, const void* kernel, GpuId gpu, isa::LaunchShape shape,
                             std::span<const LaunchAttribute> attributes, int priority,
                             Status bad_shape) {
  Function& function = cuda.modules().function(kernel, gpu);
  const auto [options, carveout, cluster] = wishes_of(cuda, attributes, gpu, priority);
  shape.cluster = cluster_for(function, cluster);
  const Occupancy occupancy = occupancy_of(cuda, function, carveout);
  check_launch(function, cuda.system().device(gpu), occupancy, shape, options.is_cooperative,
               bad_shape);
  return {function, occupancy.applied_to(shape), options};
}

using ArgumentValues = std::vector<std::vector<std::byte>>;

ArgumentValues arguments_for(const Function& function, void** arguments) {
  ArgumentValues values;
  for (const isa::ParameterSlot slot : function.listing.parameters) {
    require_for_launch(arguments != nullptr && arguments[values.size()] != nullptr,
                       "the pointer to one of its arguments is null");
    const auto* const first = static_cast<const std::byte*>(arguments[values.size()]);
    values.emplace_back(first, first + slot.size);
  }
  return values;
}

/// Returns the queue that has it, unless it has become a node.
std::optional<StreamId> submit_launch(Context& cuda, Stream& stream, const LaunchConfig& config,
                                      const void* kernel, void** arguments, Status bad_shape) {
  require_for_launch(stream.gpu == this_thread().gpu,
                     "its stream belongs to another GPU than the current one; call cudaSetDevice",
                     Status::InvalidResourceHandle);
  require_for_launch(config.attributes != nullptr || config.attribute_count == 0,
                     "its attributes are a null pointer");
  const std::span attributes{config.attributes, config.attribute_count};
  if (stream.is_capturing()) {
    std::vector<LaunchAttribute> all{{LaunchAttribute::Id::Priority, {stream.priority}}};
    for (const auto& [id, value] : stream.hints) {
      all.push_back({id, value});
    }
    all.insert(all.end(), attributes.begin(), attributes.end());
    capture_node(cuda, stream,
                 kernel_work(cuda, kernel, config.shape, arguments, config.extra, all, bad_shape));
    return std::nullopt;
  }
  const CheckedLaunch launch = checked_launch(cuda, kernel, stream.gpu, config.shape, attributes,
                                              stream.priority, bad_shape);
  const ArgumentList list(launch.function, arguments, config.extra);
  const ArgumentValues values = arguments_for(launch.function, list.pointers());
  const KernelId decoded = cuda.modules().decode(launch.function);
  const StreamId queue = cuda.streams().enter(stream);
  cuda.driver().launch(queue, decoded, launch.shape, values, launch.options);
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
    case Status::IllegalInstruction:
    case Status::MisalignedAddress:
    case Status::Assert:
    case Status::LaunchFailure: return "an earlier kernel had faulted";
    default: return description_of(status);
  }
}

}  // namespace

Function& check_node(Context& cuda, work::Kernel& node, Status bad_shape) {
  const CheckedLaunch launch = checked_launch(cuda, node.function, node.gpu, node.shape,
                                              node.attributes, Stream::kLeastPriority, bad_shape);
  node.checked_shape = launch.shape;
  node.options = launch.options;
  return launch.function;
}

LaunchOptions current_options(Context& cuda, GpuId gpu, LaunchOptions options) {
  options.stack_limit = cuda.settings(gpu).stack_limit();
  options.heap_size = cuda.settings(gpu).heap_size();
  return options;
}

work::Kernel kernel_work(Context& cuda, const void* kernel, const isa::LaunchShape& shape,
                         void** arguments, void** extra, std::vector<LaunchAttribute> attributes,
                         Status bad_shape) {
  work::Kernel node{kernel, this_thread().gpu, shape, {}, std::move(attributes)};
  const Function& function = check_node(cuda, node, bad_shape);
  const ArgumentList list(function, arguments, extra);
  node.arguments = arguments_for(function, list.pointers());
  return node;
}

ClusterRoom cluster_room(Context& cuda, const void* kernel, const LaunchConfig& config) {
  const GpuId gpu = this_thread().gpu;
  const Function& function = cuda.modules().function(kernel, gpu);
  const DeviceInfo& device = cuda.system().device(gpu);
  require(config.shape.grid.volume() != 0 && config.shape.block.volume() != 0 &&
          (config.attributes != nullptr || config.attribute_count == 0));
  const LaunchWishes wishes =
      wishes_of(cuda, {config.attributes, config.attribute_count}, gpu, Stream::kLeastPriority);
  isa::LaunchShape shape = config.shape;
  shape.cluster = cluster_for(function, wishes.cluster);
  const bool has_size = shape.cluster.has_value();
  if (has_size) {
    check_cluster(function, device, shape);
  } else {
    shape.cluster.emplace();
  }
  const unsigned per_sm = occupancy_of(cuda, function, wishes.carveout).resident_blocks(shape);
  // A card's answer passes over the kernel's launch bounds.
  unsigned largest = device.architecture < 90 ? 0 : allowed_cluster(function);
  while (largest != 0 && device.resident_clusters(largest, per_sm) == 0) {
    --largest;
  }
  return {has_size ? static_cast<unsigned>(device.resident_clusters(shape.cluster_blocks(), per_sm))
                   : 0,
          largest};
}

void block_if_asked(Context& cuda, StreamId queue) {
  if (launches_block()) {
    cuda.driver().synchronize(queue);
    cuda.flush_printing();
  }
}

Status launch_kernel(const void* kernel, const std::optional<LaunchConfig>& config,
                     void** arguments, Status bad_shape) {
  std::optional<StreamId> queue;
  std::optional<std::string> cause;
  const Status status = Context::call([&](Context& cuda) {
    Stream* stream = nullptr;
    try {
      require(config.has_value());
      stream = &cuda.streams().resolve(config->stream);
      queue = submit_launch(cuda, *stream, *config, kernel, arguments, bad_shape);
    } catch (const CallFailure& failure) {
      cause = failure.what();
      if (stream != nullptr && stream->is_capturing()) {
        stream->captured.capture->fail(failure.status());
      }
      throw;
    }
    if (queue) {
      block_if_asked(cuda, *queue);
    }
  });
  if (status != Status::Success && !queue) {
    FailedLaunches::of_process().add(kernel, status, cause.value_or(refusal_for(status)));
  }
  return status;
}

}  // namespace weft::cuda
