// What a program may ask and set about a graph's nodes.
#include "tools/cuda/core/calls/graph_building.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

using AttributeValue = LaunchAttribute::Value;

Status call_set(Node* node, const WorkMaker& make) {
  return Context::call([&](Context& cuda) { set_work_of(cuda, Node::resolve(node), make(cuda)); });
}

/// Gives what `convert` makes of the node's work.
template <class Kind, class Answer, class Convert>
Status call_get(Node* node, Answer* answer, Convert convert) {
  return Context::call(
      [&](Context&) { required(answer) = std::invoke(convert, Node::resolve(node).as<Kind>()); });
}

VolumeSide side_at(const Corner& corner, Volume volume) {
  if (corner.array) {
    return {corner.array->handle, corner.position, {}};
  }
  return {nullptr,
          corner.position,
          {pointer_to(corner.memory.start), corner.memory.pitch.count(), volume.width,
           corner.rows_per_slice}};
}

}  // namespace

extern "C" {

Status cudaGraphKernelNodeSetParams(Node* node, const KernelParams* params) {
  return call_set(node, kernel_from(params));
}

Status cudaGraphMemcpyNodeSetParams(Node* node, const VolumeCopy* params) {
  return call_set(node, copy_from(params));
}

Status cudaGraphMemcpyNodeSetParams1D(Node* node, void* to, const void* from, std::size_t size,
                                      Direction direction) {
  return call_set(node, copy_from(to, from, size, direction));
}

Status cudaGraphMemcpyNodeSetParamsToSymbol(Node* node, const void* symbol, const void* from,
                                            std::size_t size, std::size_t offset,
                                            Direction direction) {
  return call_set(node,
                  symbol_copy_from(symbol, from, size, offset, direction, Direction::HostToDevice));
}

Status cudaGraphMemcpyNodeSetParamsFromSymbol(Node* node, void* to, const void* symbol,
                                              std::size_t size, std::size_t offset,
                                              Direction direction) {
  return call_set(node,
                  symbol_copy_from(symbol, to, size, offset, direction, Direction::DeviceToHost));
}

Status cudaGraphMemsetNodeSetParams(Node* node, const work::Set* params) {
  return call_set(node, set_from(params));
}

Status cudaGraphHostNodeSetParams(Node* node, const work::Host* params) {
  return call_set(node, host_from(params));
}

Status cudaGraphEventWaitNodeSetEvent(Node* node, Event* event) {
  return call_set(node, wait_from(event));
}

Status cudaGraphEventRecordNodeSetEvent(Node* node, Event* event) {
  return call_set(node, record_from(event));
}

Status cudaGraphNodeSetParams(Node* node, AnyNodeParams* params) {
  return call_set(node, any_from(params));
}

Status cudaGraphKernelNodeGetParams(Node* node, KernelParams* params) {
  return call_get<work::Kernel>(node, params, [](work::Kernel& kernel) {
    kernel.pointers.resize(kernel.arguments.size());
    std::ranges::transform(kernel.arguments, kernel.pointers.begin(), std::ranges::data);
    return KernelParams{
        kernel.function,        kernel.shape.grid,
        kernel.shape.block,     static_cast<unsigned>(kernel.shape.dynamic_shared.count()),
        kernel.pointers.data(), nullptr};
  });
}

Status cudaGraphMemcpyNodeGetParams(Node* node, VolumeCopy* params) {
  return call_get<work::Copy>(node, params, [](const work::Copy& copy) {
    VolumeCopy told{side_at(copy.from, copy.volume), side_at(copy.to, copy.volume), copy.volume,
                    copy.direction};
    if (const auto& array = copy.to.array ? copy.to.array : copy.from.array) {
      for (Volume* counted : {&told.volume, &told.from.position, &told.to.position}) {
        counted->width /= array->texel.count();
      }
    }
    return told;
  });
}

Status cudaGraphMemsetNodeGetParams(Node* node, work::Set* params) {
  return call_get<work::Set>(node, params, std::identity{});
}

Status cudaGraphHostNodeGetParams(Node* node, work::Host* params) {
  return call_get<work::Host>(node, params, std::identity{});
}

Status cudaGraphChildGraphNodeGetGraph(Node* node, Graph** graph) {
  return call_get<work::Child>(node, graph,
                               [](const work::Child& child) { return child.graph.get(); });
}

Status cudaGraphEventWaitNodeGetEvent(Node* node, const Event** event) {
  return call_get<work::Wait>(node, event, [](const work::Wait& wait) { return wait.event.get(); });
}

Status cudaGraphEventRecordNodeGetEvent(Node* node, const Event** event) {
  return call_get<work::Record>(node, event,
                                [](const work::Record& record) { return record.event.get(); });
}

Status cudaGraphMemAllocNodeGetParams(Node* node, AllocationParams* params) {
  return call_get<work::Allocate>(node, params, [](const work::Allocate& one) {
    return AllocationParams{one.properties, one.access.data(), one.access.size(), one.size.count(),
                            pointer_to(one.block->memory.start)};
  });
}

Status cudaGraphMemFreeNodeGetParams(Node* node, void** memory) {
  return call_get<work::Free>(
      node, memory, [](const work::Free& one) { return pointer_to(one.block->memory.start); });
}

Status cudaGraphKernelNodeGetAttribute(Node* node, LaunchAttribute::Id id, AttributeValue* value) {
  return call_get<work::Kernel>(node, value, [&](const work::Kernel& kernel) {
    require(id != LaunchAttribute::Id::Ignore && id < LaunchAttribute::Id::End);
    return kernel.attribute(id).value;
  });
}

Status cudaGraphKernelNodeSetAttribute(Node* node, LaunchAttribute::Id id,
                                       const AttributeValue* value) {
  return Context::call([&](Context& cuda) {
    set_node_attributes(cuda, node, std::array{LaunchAttribute{id, required(value)}});
  });
}

Status cudaGraphKernelNodeCopyAttributes(Node* to, Node* from) {
  return Context::call([&](Context& cuda) {
    const std::vector<LaunchAttribute> all = Node::resolve(from).as<work::Kernel>().attributes;
    Node::resolve(to).as<work::Kernel>().attributes.clear();
    set_node_attributes(cuda, to, all);
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
