#include "tools/cuda/libcudart/node_params.h"

#include "tools/cuda/core/calls/graph_building.h"
#include "tools/cuda/core/calls/launch.h"

namespace weft::cuda::libcudart {
namespace {

/// `cudaMemcpyNodeParams`.
struct CopyParams {
  std::array<int, 4> flags_and_reserved;
  VolumeCopy copy;
};

/// `cudaChildGraphNodeParams`. In CUDA 12, zeros follow the graph.
struct ChildParams {
  Graph* graph;
  int moves;
};

WorkMaker maker_for(Context& cuda, AnyNodeParams& params) {
  switch (params.type) {
    case NodeType::Kernel: return kernel_from(&params.as<KernelParams>());
    case NodeType::Copy: return copy_from(&params.as<CopyParams>().copy);
    case NodeType::Set: return set_from(&params.as<work::Set>());
    case NodeType::Host: return host_from(&params.as<work::Host>());
    case NodeType::Empty: return [](Context&) { return work::Empty{}; };
    case NodeType::Wait: return wait_from(params.as<Event*>());
    case NodeType::Record: return record_from(params.as<Event*>());
    case NodeType::Child:
      if (params.as<ChildParams>().moves != 0) {
        cuda.unsupported("moving a graph into a child node");
      }
      return child_from(params.as<ChildParams>().graph);
    case NodeType::Conditional: cuda.unsupported("a conditional node");
    case NodeType::Signal:
    case NodeType::AwaitSignal: cuda.unsupported("a node for an external semaphore");
    default: throw CallFailure(Status::InvalidValue);
  }
}

}  // namespace

WorkMaker kernel_from(const KernelParams* params) {
  return [=](Context& cuda) {
    const auto& [function, grid, block, dynamic_shared, arguments, extra] = required(params);
    return kernel_work(cuda, function, {grid, block, Bytes{dynamic_shared}}, arguments,
                       arguments == nullptr ? extra : nullptr);
  };
}

WorkMaker copy_from(const VolumeCopy* params) {
  return [=](Context& cuda) {
    const auto [to, from, volume, direction] = in_bytes(cuda, required(params));
    return copy_work(cuda, to, from, volume, direction);
  };
}

WorkMaker copy_from(void* to, const void* from, std::size_t size, Direction direction) {
  return [=](Context& cuda) {
    return copy_work(cuda, {rows_at(to)}, {rows_at(from)}, {size, 1, 1}, direction);
  };
}

WorkMaker symbol_copy_from(const void* symbol, const void* other, std::size_t size,
                           std::size_t offset, Direction direction, Direction usual) {
  return [=](Context& cuda) {
    return symbol_work(cuda, {symbol, Bytes{offset}, Bytes{size}}, Address::of(other), direction,
                       usual);
  };
}

WorkMaker set_from(const work::Set* params) {
  return [=](Context& cuda) { return set_work(cuda, required(params)); };
}

WorkMaker host_from(const work::Host* params) {
  return [=](Context&) { return host_work(required(params)); };
}

WorkMaker child_from(Graph* graph) {
  return [=](Context&) { return child_work(graph); };
}

WorkMaker wait_from(const Event* event) {
  return [=](Context& cuda) { return work::Wait{event_for_node(cuda, event)}; };
}

WorkMaker record_from(const Event* event) {
  return [=](Context& cuda) { return work::Record{event_for_node(cuda, event)}; };
}

WorkMaker any_from(AnyNodeParams* params) {
  return [=](Context& cuda) { return maker_for(cuda, checked(params))(cuda); };
}

AnyNodeParams& checked(AnyNodeParams* params) {
  require(required(params).reserved_before == std::array<int, 3>{} && params->reserved_after == 0);
  return *params;
}

}  // namespace weft::cuda::libcudart
