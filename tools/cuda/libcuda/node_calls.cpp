// Adding a graph's nodes, and what a program may ask and set about them, in a graph or an instance.
#include "tools/cuda/core/calls/graph_building.h"
#include "tools/cuda/libcuda/typed_copy.h"

namespace weft::cuda::libcuda {
namespace {

/// `CUDA_KERNEL_NODE_PARAMS`, since CUDA 12.
struct KernelNode {
  KernelParams launch;
  const void* kernel;  ///< With the context, it counts only if there is no function.
  GpuContext* context;
};

/// `CUDA_MEMCPY_NODE_PARAMS`.
struct CopyNode {
  std::array<int, 2> flags_and_reserved;
  GpuContext* context;
  TypedVolumeCopy copy;
};

/// `CUDA_MEMSET_NODE_PARAMS_v2`.
struct SetNode {
  work::Set set;
  GpuContext* context;
};

/// What a node is to do, and in which context. Null stands for the current one.
struct Wish {
  WorkMaker make;
  GpuContext* context = nullptr;
};

Wish kernel_wish(const KernelNode* node) {
  if (node == nullptr || node->launch.function != nullptr) {
    return {kernel_from(node != nullptr ? &node->launch : nullptr)};
  }
  return {[node](Context& cuda) {
            KernelParams launch = node->launch;
            launch.function = node->kernel;
            return kernel_from(&launch)(cuda);
          },
          node->context};
}

Wish copy_wish(const TypedVolumeCopy* copy, GpuContext* context = nullptr) {
  return {[copy](Context& cuda) {
            const auto [to, from, volume, direction] = untyped(cuda, required(copy));
            return copy_work(cuda, to, from, volume, direction);
          },
          context};
}

/// None for the types that the runtime lays out alike.
std::optional<Wish> own_wish(AnyNodeParams* params) {
  constexpr NodeType kMemoryOperations{12};
  switch (params != nullptr ? params->type : NodeType::Empty) {
    case NodeType::Kernel: return kernel_wish(&params->as<KernelNode>());
    case NodeType::Copy:
      return copy_wish(&params->as<CopyNode>().copy, params->as<CopyNode>().context);
    case NodeType::Set:
      return Wish{set_from(&params->as<SetNode>().set), params->as<SetNode>().context};
    default: break;
  }
  if (params != nullptr && params->type == kMemoryOperations) {
    return Wish{[](Context& cuda) -> NodeWork { cuda.unsupported("a node of memory operations"); }};
  }
  return std::nullopt;
}

Status call_with(const Wish& wish, const std::function<void(Context&, NodeWork)>& use) {
  return as_driver_in(wish.context, [&] {
    return Context::call([&](Context& cuda) { use(cuda, wish.make(cuda)); });
  });
}

Status add_as_wished(Node** node, Graph* graph, Node* const* after, std::size_t count,
                     const Wish& wish, const EdgeData* edges = nullptr) {
  return call_with(wish, [&](Context& cuda, NodeWork work) {
    require(node != nullptr);
    require_ordinary(cuda, edges, count);
    *node = &add_node(cuda, graph, list_at(after, count), std::move(work));
  });
}

Status set_as_wished(Node* node, const Wish& wish) {
  return call_with(wish, [&](Context& cuda, NodeWork work) {
    set_work_of(cuda, Node::resolve(node), std::move(work));
  });
}

Status update_as_wished(Instance* instance, Node* node, const Wish& wish) {
  return call_with(wish, [&](Context& cuda, NodeWork work) {
    update_node(cuda, instance, node, std::move(work));
  });
}

}  // namespace

extern "C" {

WEFT_SAME(cuGraphAddKernelNode, cudaGraphAddKernelNode, 5, Context)
WEFT_SAME(cuGraphKernelNodeGetParams, cudaGraphKernelNodeGetParams, 2, Init)
WEFT_SAME(cuGraphKernelNodeSetParams, cudaGraphKernelNodeSetParams, 2, Context)
WEFT_SAME(cuGraphExecKernelNodeSetParams, cudaGraphExecKernelNodeSetParams, 3, Context)

Status cuGraphAddKernelNode_v2(Node** node, Graph* graph, Node* const* after, std::size_t count,
                               const KernelNode* params) {
  return add_as_wished(node, graph, after, count, kernel_wish(params));
}
Status cuGraphKernelNodeGetParams_v2(Node* node, KernelNode* params) {
  const Status status =
      cuGraphKernelNodeGetParams(node, params != nullptr ? &params->launch : nullptr);
  if (params != nullptr && status == Status::Success) {
    *params = {params->launch, params->launch.function, this_thread().context};
  }
  return status;
}
Status cuGraphKernelNodeSetParams_v2(Node* node, const KernelNode* params) {
  return set_as_wished(node, kernel_wish(params));
}
Status cuGraphExecKernelNodeSetParams_v2(Instance* instance, Node* node, const KernelNode* params) {
  return update_as_wished(instance, node, kernel_wish(params));
}

WEFT_SAME(cuGraphKernelNodeGetAttribute, cudaGraphKernelNodeGetAttribute, 3, Init)
WEFT_SAME(cuGraphKernelNodeSetAttribute, cudaGraphKernelNodeSetAttribute, 3, Init)
WEFT_SAME(cuGraphKernelNodeCopyAttributes, cudaGraphKernelNodeCopyAttributes, 2, Init)

Status cuGraphAddMemcpyNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                            const TypedVolumeCopy* copy, GpuContext* context) {
  return add_as_wished(node, graph, after, count, copy_wish(copy, context));
}
Status cuGraphMemcpyNodeGetParams(Node* node, TypedVolumeCopy* copy) {
  return driver_call(
      Needs::Init, [&](Context&) { required(copy) = typed(Node::resolve(node).as<work::Copy>()); });
}
Status cuGraphMemcpyNodeSetParams(Node* node, const TypedVolumeCopy* copy) {
  return set_as_wished(node, copy_wish(copy));
}
Status cuGraphExecMemcpyNodeSetParams(Instance* instance, Node* node, const TypedVolumeCopy* copy,
                                      GpuContext* context) {
  return update_as_wished(instance, node, copy_wish(copy, context));
}

Status cuGraphAddMemsetNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                            const work::Set* set, GpuContext* context) {
  return add_as_wished(node, graph, after, count, {set_from(set), context});
}
WEFT_SAME(cuGraphMemsetNodeGetParams, cudaGraphMemsetNodeGetParams, 2, Init)
WEFT_SAME(cuGraphMemsetNodeSetParams, cudaGraphMemsetNodeSetParams, 2, Init)
Status cuGraphExecMemsetNodeSetParams(Instance* instance, Node* node, const work::Set* set,
                                      GpuContext* context) {
  return update_as_wished(instance, node, {set_from(set), context});
}

WEFT_SAME(cuGraphAddHostNode, cudaGraphAddHostNode, 5, Init)
WEFT_SAME(cuGraphHostNodeGetParams, cudaGraphHostNodeGetParams, 2, Init)
WEFT_SAME(cuGraphHostNodeSetParams, cudaGraphHostNodeSetParams, 2, Init)
WEFT_SAME(cuGraphExecHostNodeSetParams, cudaGraphExecHostNodeSetParams, 3, Init)

WEFT_SAME(cuGraphAddChildGraphNode, cudaGraphAddChildGraphNode, 5, Init)
WEFT_SAME(cuGraphChildGraphNodeGetGraph, cudaGraphChildGraphNodeGetGraph, 2, Init)
WEFT_SAME(cuGraphExecChildGraphNodeSetParams, cudaGraphExecChildGraphNodeSetParams, 3, Init)

WEFT_SAME(cuGraphAddEventWaitNode, cudaGraphAddEventWaitNode, 5, Init)
WEFT_SAME(cuGraphEventWaitNodeGetEvent, cudaGraphEventWaitNodeGetEvent, 2, Init)
WEFT_SAME(cuGraphEventWaitNodeSetEvent, cudaGraphEventWaitNodeSetEvent, 2, Init)
WEFT_SAME(cuGraphExecEventWaitNodeSetEvent, cudaGraphExecEventWaitNodeSetEvent, 3, Init)

WEFT_SAME(cuGraphAddEventRecordNode, cudaGraphAddEventRecordNode, 5, Init)
WEFT_SAME(cuGraphEventRecordNodeGetEvent, cudaGraphEventRecordNodeGetEvent, 2, Init)
WEFT_SAME(cuGraphEventRecordNodeSetEvent, cudaGraphEventRecordNodeSetEvent, 2, Init)
WEFT_SAME(cuGraphExecEventRecordNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent, 3, Init)

WEFT_SAME(cuGraphAddEmptyNode, cudaGraphAddEmptyNode, 4, Init)
WEFT_SAME(cuGraphAddMemAllocNode, cudaGraphAddMemAllocNode, 5, Init)
WEFT_SAME(cuGraphMemAllocNodeGetParams, cudaGraphMemAllocNodeGetParams, 2, Init)
WEFT_SAME(cuGraphAddMemFreeNode, cudaGraphAddMemFreeNode, 5, Init)
WEFT_SAME(cuGraphMemFreeNodeGetParams, cudaGraphMemFreeNodeGetParams, 2, Init)
WEFT_SAME(cuGraphNodeSetEnabled, cudaGraphNodeSetEnabled, 3, Init)
WEFT_SAME(cuGraphNodeGetEnabled, cudaGraphNodeGetEnabled, 3, Init)

Status cuGraphAddNode_v2(Node** node, Graph* graph, Node* const* after, const EdgeData* edges,
                         std::size_t count, AnyNodeParams* params) {
  const auto wish = own_wish(params);
  return wish ? add_as_wished(node, graph, after, count, *wish, edges)
              : as_runtime_does<cudaGraphAddNode_v2>(Needs::Init, node, graph, after, edges, count,
                                                     params);
}
Status cuGraphAddNode(Node** node, Graph* graph, Node* const* after, std::size_t count,
                      AnyNodeParams* params) {
  return cuGraphAddNode_v2(node, graph, after, nullptr, count, params);
}
Status cuGraphNodeSetParams(Node* node, AnyNodeParams* params) {
  return set_as_wished(node, own_wish(params).value_or(Wish{any_from(params)}));
}
Status cuGraphExecNodeSetParams(Instance* instance, Node* node, AnyNodeParams* params) {
  return update_as_wished(instance, node, own_wish(params).value_or(Wish{any_from(params)}));
}

}  // extern "C"

}  // namespace weft::cuda::libcuda
