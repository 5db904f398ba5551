#include "tools/cuda/core/calls/graph_launch.h"

#include <functional>

#include "sim/driver/graph_submission.h"
#include "sim/memory/host_bytes.h"
#include "tools/cuda/core/calls/launch.h"

namespace weft::cuda {
namespace {

/// Submits one node's commands. It is null for a node that has none.
using NodeStart = std::function<void(StreamId)>;

/// Does all that can fail, so that a launch is whole or nothing.
class NodePreparer {
 public:
  /// Without a priority, each kernel has its own.
  NodePreparer(Context& cuda, std::optional<int> priority) : cuda_(cuda), priority_(priority) {}

  [[nodiscard]] NodeStart of(const Node& node) const {
    if (!node.is_enabled) {
      return nullptr;
    }
    if (const auto* kernel = std::get_if<work::Kernel>(&node.work)) {
      return of_kernel(*kernel, node.before);
    }
    return std::visit(*this, node.work);
  }

  [[nodiscard]] NodeStart of_kernel(const work::Kernel& kernel, const Nodes& before) const {
    LaunchOptions options = current_options(cuda_, kernel.gpu, kernel.options);
    // Starting early is a kind of edge, so a root waits for all the stream's earlier work.
    options.starts_early &=
        before.size() == 1 && before[0]->is_enabled && type_of(before[0]->work) == NodeType::Kernel;
    options.priority = priority_ ? -*priority_ : options.priority;
    const KernelId code =
        cuda_.modules().decode(cuda_.modules().function(kernel.function, kernel.gpu));
    cuda_.driver().prepare_heap(code, options);
    return [this, &kernel, options, code](StreamId queue) {
      cuda_.driver().launch(queue, code, kernel.checked_shape, kernel.arguments, options);
    };
  }

  NodeStart operator()(const work::Copy& copy) const {
    std::vector<Copies::Route> slices;
    const Volume volume = joined_slices(copy.to, copy.from, copy.volume);
    for (std::size_t slice = 0; slice < volume.depth; ++slice) {
      slices.push_back(cuda_.copies().route_of(copy.to.slice(slice), copy.from.slice(slice),
                                               slice_of(volume), copy.direction));
    }
    return [this, slices](StreamId queue) {
      for (const Copies::Route& route : slices) {
        if (route.is_on_host) {
          cuda_.add_callback(queue, [=] { copy_on_host(route.to, route.from, route.size); });
        } else {
          cuda_.driver().copy(queue, route.to, route.from, route.size);
        }
      }
    };
  }

  NodeStart operator()(const work::Set& set) const {
    const Strided target = cuda_.copies().target_of_fill({set.start, set.pitch}, set.extent());
    return [this, &set, target](StreamId queue) {
      cuda_.driver().fill(queue, target, set.extent().size(), {set.value, Bytes{set.element_size}});
    };
  }

  NodeStart operator()(const work::Host& host) const {
    return [this, host](StreamId queue) {
      cuda_.add_callback(queue, [host] { host.function(host.argument); });
    };
  }

  NodeStart operator()(const work::Wait& wait) const {
    return [this, &event = cuda_.events().resolve(wait.event.get())](StreamId queue) {
      if (const auto position = cuda_.events().position_of(event)) {
        cuda_.driver().submit(queue, WaitCommand{*position});
      }
    };
  }

  NodeStart operator()(const work::Record& record) const {
    return [this, &event = cuda_.events().resolve(record.event.get())](StreamId queue) {
      cuda_.events().note_record(
          event, cuda_.driver().submit(queue, RecordCommand{.is_timed = event.is_timed}));
    };
  }

  NodeStart operator()(const auto& /*work*/) const { return nullptr; }

 private:
  Context& cuda_;
  std::optional<int> priority_;
};

void upload_nodes(Context& cuda, std::size_t count) {
  cuda.driver().perform(call::Graph{call::Graph::Step::Upload, static_cast<std::uint32_t>(count)});
}

}  // namespace

void upload_graph(Context& cuda, Instance* instance, Stream* stream) {
  Instance& known = Instance::resolve(instance);
  cuda.streams().require_uncaptured(cuda.streams().resolve(stream));
  if (!std::exchange(known.is_uploaded, true)) {
    const Instance::Schedule& schedule = known.schedule(cuda.events());
    upload_nodes(cuda, static_cast<std::size_t>(std::ranges::count(schedule.is_on_sms, true)));
  }
}

void launch_graph(Context& cuda, Instance* instance, Stream* stream) {
  Instance& known = Instance::resolve(instance);
  Stream& in = cuda.streams().resolve(stream);
  const StreamId queue = cuda.streams().enter(in);
  const Instance::Schedule& schedule = known.schedule(cuda.events());
  const GraphMemory::Use use =
      GraphMemory::use_of(schedule.nodes, known.has(Instance::FreesOnLaunch));
  const NodePreparer prepare(
      cuda, known.has(Instance::UsesPriorities) ? std::nullopt : std::optional{in.priority});
  std::vector<NodeStart> starts;
  starts.reserve(schedule.nodes.size());
  for (const Node* node : schedule.nodes) {
    starts.push_back(prepare.of(*node));
  }
  // Chains are uploaded before anything starts, and each piece as it is handed over.
  const bool is_first = !std::exchange(known.is_uploaded, true);
  const auto is_uploaded_as = [&](bool is_chained, std::size_t node) {
    return schedule.is_on_sms[node] && schedule.plan.steps()[node].is_chained == is_chained;
  };
  if (is_first) {
    std::size_t in_chains = 0;
    for (std::size_t node = 0; node < starts.size(); ++node) {
      in_chains += is_uploaded_as(true, node) ? 1U : 0U;
    }
    upload_nodes(cuda, in_chains);
  }
  if (known.last_end) {
    cuda.streams().hold(in, *known.last_end);
  }
  submit_graph(cuda.driver(), queue, schedule.plan, [&](std::size_t node, StreamId lane) {
    if (is_first && is_uploaded_as(false, node)) {
      upload_nodes(cuda, 1);
    }
    if (starts[node]) {
      starts[node](lane);
    }
  });
  known.last_end = cuda.driver().end_of(queue);
  for (const GraphPlan::Lane& lane : schedule.plan.lanes()) {
    if (lane.gpu != in.gpu) {
      cuda.streams().note_graph_on(lane.gpu, *known.last_end);
    }
  }
  cuda.graphs().memory.note_launch(use, *known.last_end);
  block_if_asked(cuda, queue);
}

}  // namespace weft::cuda
