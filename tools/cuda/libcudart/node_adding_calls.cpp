// Adding nodes to a graph.
#include "tools/cuda/core/calls/graph_building.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

Status call_add(Node** node, Graph* graph, Node* const* after, std::size_t count,
                const WorkMaker& make) {
  return Context::call([&](Context& cuda) {
    require(node != nullptr);
    *node = &add_node(cuda, graph, list_at(after, count), make(cuda));
  });
}

}  // namespace

extern "C" {

Status cudaGraphAddKernelNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                              const KernelParams* params) {
  return call_add(node, graph, after, count, kernel_from(params));
}

Status cudaGraphAddMemcpyNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                              const VolumeCopy* params) {
  return call_add(node, graph, after, count, copy_from(params));
}

Status cudaGraphAddMemcpyNode1D(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                void* to, const void* from, std::size_t size, Direction direction) {
  return call_add(node, graph, after, count, copy_from(to, from, size, direction));
}

Status cudaGraphAddMemcpyNodeToSymbol(Node** node, Graph* graph, Node* const* after,
                                      std::size_t count, const void* symbol, const void* from,
                                      std::size_t size, std::size_t offset, Direction direction) {
  return call_add(node, graph, after, count,
                  symbol_copy_from(symbol, from, size, offset, direction, Direction::HostToDevice));
}

Status cudaGraphAddMemcpyNodeFromSymbol(Node** node, Graph* graph, Node* const* after,
                                        std::size_t count, void* to, const void* symbol,
                                        std::size_t size, std::size_t offset, Direction direction) {
  return call_add(node, graph, after, count,
                  symbol_copy_from(symbol, to, size, offset, direction, Direction::DeviceToHost));
}

Status cudaGraphAddMemsetNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                              const work::Set* params) {
  return call_add(node, graph, after, count, set_from(params));
}

Status cudaGraphAddHostNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                            const work::Host* params) {
  return call_add(node, graph, after, count, host_from(params));
}

Status cudaGraphAddChildGraphNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                  Graph* child) {
  return call_add(node, graph, after, count, child_from(child));
}

Status cudaGraphAddEventWaitNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                 Event* event) {
  return call_add(node, graph, after, count, wait_from(event));
}

Status cudaGraphAddEventRecordNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                   Event* event) {
  return call_add(node, graph, after, count, record_from(event));
}

Status cudaGraphAddEmptyNode(Node** node, Graph* graph, Node* const* after, std::size_t count) {
  return call_add(node, graph, after, count, [](Context&) { return work::Empty{}; });
}

Status cudaGraphAddMemAllocNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                                AllocationParams* params) {
  return Context::call([&](Context& cuda) {
    require(node != nullptr && params != nullptr);
    *node = &add_allocation(cuda, graph, list_at(after, count),
                            {nullptr, Bytes{params->size}, params->properties,
                             list_at(params->access, params->access_count)});
    params->start = pointer_to((*node)->as<work::Allocate>().block->memory.start);
  });
}

Status cudaGraphAddMemFreeNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                               void* memory) {
  return Context::call([&](Context& cuda) {
    require(node != nullptr);
    *node = &add_free(cuda, graph, list_at(after, count), Address::of(memory));
  });
}

Status cudaGraphAddNode_v2(Node** node, Graph* graph, Node* const* after, const EdgeData* edges,
                           std::size_t count, AnyNodeParams* params) {
  const Status status = Context::ask([&](Context& cuda) {
    checked(params);
    require_ordinary(cuda, edges, count);
  });
  if (status != Status::Success) {
    return status;
  }
  switch (params->type) {
    case NodeType::Allocate:
      return cudaGraphAddMemAllocNode(node, graph, after, count, &params->as<AllocationParams>());
    case NodeType::Free:
      return cudaGraphAddMemFreeNode(node, graph, after, count, params->as<void*>());
    default: return call_add(node, graph, after, count, any_from(params));
  }
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
