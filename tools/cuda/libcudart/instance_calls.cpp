// Instantiated graphs: making, changing and launching them.
#include "tools/cuda/core/calls/graph_instances.h"
#include "tools/cuda/core/calls/graph_launch.h"
#include "tools/cuda/core/code/failed_launches.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

Status call_update(Instance* instance, Node* node, const WorkMaker& make) {
  return Context::call([&](Context& cuda) { update_node(cuda, instance, node, make(cuda)); });
}

}  // namespace

extern "C" {

Status cudaGraphInstantiateWithFlags(Instance** instance, Graph* graph, std::uint64_t flags) {
  return Context::call([&](Context& cuda) {
    require(instance != nullptr && (flags & Instance::Uploads) == 0);
    *instance = &instantiate(cuda, graph, flags);
  });
}

Status cudaGraphInstantiate(Instance** instance, Graph* graph, std::uint64_t flags) {
  return cudaGraphInstantiateWithFlags(instance, graph, flags);
}

Status cudaGraphInstantiateWithParams(Instance** instance, Graph* graph, InstanceParams* params) {
  using Result = InstanceParams::Result;
  return Context::call([&](Context& cuda) {
    require(instance != nullptr && params != nullptr);
    params->culprit = nullptr;
    params->result = Result::Error;
    if (has_cycle(Graph::resolve(graph))) {
      params->result = Result::InvalidStructure;
    }
    *instance = &instantiate(cuda, graph, params->flags);
    if ((*instance)->has(Instance::Uploads)) {
      upload_graph(cuda, *instance, params->upload_stream);
    }
    params->result = Result::Success;
  });
}
WEFT_PER_THREAD(cudaGraphInstantiateWithParams, ptsz, 3)

Status cudaGraphExecDestroy(Instance* instance) {
  return Context::call([&](Context& cuda) { destroy_instance(cuda, instance); });
}

// A card does not tell of the other flags.
Status cudaGraphExecGetFlags(Instance* instance, std::uint64_t* flags) {
  return Context::call([&](Context&) {
    required(flags) = Instance::resolve(instance).has(Instance::FreesOnLaunch) ? 1 : 0;
  });
}

Status cudaGraphUpload(Instance* instance, Stream* stream) {
  return Context::call([&](Context& cuda) { upload_graph(cuda, instance, stream); });
}
WEFT_PER_THREAD(cudaGraphUpload, ptsz, 2)

Status cudaGraphLaunch(Instance* instance, Stream* stream) {
  const Status status = Context::call([&](Context& cuda) { launch_graph(cuda, instance, stream); });
  if (status != Status::Success) {
    FailedLaunches::of_process().add_graph(status, description_of(status));
  }
  return status;
}
WEFT_PER_THREAD(cudaGraphLaunch, ptsz, 2)

Status cudaGraphExecUpdate(Instance* instance, Graph* graph, UpdateResult* result) {
  return Context::call([&](Context& cuda) {
    require(result != nullptr);
    *result = update_instance(cuda, instance, graph);
    require(result->kind == UpdateResult::Kind::Success, Status::GraphExecUpdateFailure);
  });
}

Status cudaGraphExecKernelNodeSetParams(Instance* instance, Node* node,
                                        const KernelParams* params) {
  return call_update(instance, node, kernel_from(params));
}

Status cudaGraphExecMemcpyNodeSetParams(Instance* instance, Node* node, const VolumeCopy* params) {
  return call_update(instance, node, copy_from(params));
}

Status cudaGraphExecMemcpyNodeSetParams1D(Instance* instance, Node* node, void* to,
                                          const void* from, std::size_t size, Direction direction) {
  return call_update(instance, node, copy_from(to, from, size, direction));
}

Status cudaGraphExecMemcpyNodeSetParamsToSymbol(Instance* instance, Node* node, const void* symbol,
                                                const void* from, std::size_t size,
                                                std::size_t offset, Direction direction) {
  return call_update(
      instance, node,
      symbol_copy_from(symbol, from, size, offset, direction, Direction::HostToDevice));
}

Status cudaGraphExecMemcpyNodeSetParamsFromSymbol(Instance* instance, Node* node, void* to,
                                                  const void* symbol, std::size_t size,
                                                  std::size_t offset, Direction direction) {
  return call_update(
      instance, node,
      symbol_copy_from(symbol, to, size, offset, direction, Direction::DeviceToHost));
}

Status cudaGraphExecMemsetNodeSetParams(Instance* instance, Node* node, const work::Set* params) {
  return call_update(instance, node, set_from(params));
}

Status cudaGraphExecHostNodeSetParams(Instance* instance, Node* node, const work::Host* params) {
  return call_update(instance, node, host_from(params));
}

Status cudaGraphExecChildGraphNodeSetParams(Instance* instance, Node* node, Graph* child) {
  return call_update(instance, node, child_from(child));
}

Status cudaGraphExecEventWaitNodeSetEvent(Instance* instance, Node* node, Event* event) {
  return call_update(instance, node, wait_from(event));
}

Status cudaGraphExecEventRecordNodeSetEvent(Instance* instance, Node* node, Event* event) {
  return call_update(instance, node, record_from(event));
}

Status cudaGraphExecNodeSetParams(Instance* instance, Node* node, AnyNodeParams* params) {
  return call_update(instance, node, any_from(params));
}

Status cudaGraphNodeSetEnabled(Instance* instance, Node* node, unsigned is_enabled) {
  return Context::call([&](Context& cuda) { enable_node(cuda, instance, node, is_enabled != 0); });
}

Status cudaGraphNodeGetEnabled(Instance* instance, Node* node, unsigned* is_enabled) {
  return Context::call(
      [&](Context&) { required(is_enabled) = is_node_enabled(instance, node) ? 1 : 0; });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
