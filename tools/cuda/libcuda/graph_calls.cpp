// Graphs as a whole, and their instances.
#include "tools/cuda/libcuda/driver_entry.h"

namespace weft::cuda::libcuda {

extern "C" {

WEFT_SAME(cuGraphCreate, cudaGraphCreate, 2, Init)
WEFT_SAME(cuGraphClone, cudaGraphClone, 2, Init)
WEFT_SAME(cuGraphDestroy, cudaGraphDestroy, 1, Init)
WEFT_SAME(cuGraphDestroyNode, cudaGraphDestroyNode, 1, Init)
WEFT_SAME(cuGraphNodeFindInClone, cudaGraphNodeFindInClone, 3, Init)
WEFT_SAME(cuGraphNodeGetType, cudaGraphNodeGetType, 2, Init)
WEFT_SAME(cuGraphDebugDotPrint, cudaGraphDebugDotPrint, 3, Init)
WEFT_SAME(cuGraphGetNodes, cudaGraphGetNodes, 3, Init)
WEFT_SAME(cuGraphGetRootNodes, cudaGraphGetRootNodes, 3, Init)

WEFT_SAME(cuGraphAddDependencies_v2, cudaGraphAddDependencies_v2, 5, Init)
WEFT_SAME(cuGraphRemoveDependencies_v2, cudaGraphRemoveDependencies_v2, 5, Init)
WEFT_SAME(cuGraphGetEdges_v2, cudaGraphGetEdges_v2, 5, Init)
WEFT_SAME(cuGraphNodeGetDependencies_v2, cudaGraphNodeGetDependencies_v2, 4, Init)
WEFT_SAME(cuGraphNodeGetDependentNodes_v2, cudaGraphNodeGetDependentNodes_v2, 4, Init)

Status cuGraphAddDependencies(Graph* graph, Node* const* from, Node* const* to, std::size_t count) {
  return cuGraphAddDependencies_v2(graph, from, to, nullptr, count);
}
Status cuGraphRemoveDependencies(Graph* graph, Node* const* from, Node* const* to,
                                 std::size_t count) {
  return cuGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}
Status cuGraphGetEdges(Graph* graph, Node** from, Node** to, std::size_t* count) {
  return cuGraphGetEdges_v2(graph, from, to, nullptr, count);
}
Status cuGraphNodeGetDependencies(Node* node, Node** nodes, std::size_t* count) {
  return cuGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}
Status cuGraphNodeGetDependentNodes(Node* node, Node** nodes, std::size_t* count) {
  return cuGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

WEFT_SAME(cuDeviceGetGraphMemAttribute, cudaDeviceGetGraphMemAttribute, 3, Init)
WEFT_SAME(cuDeviceSetGraphMemAttribute, cudaDeviceSetGraphMemAttribute, 3, Init)
WEFT_SAME(cuDeviceGraphMemTrim, cudaDeviceGraphMemTrim, 1, Init)

WEFT_SAME(cuUserObjectCreate, cudaUserObjectCreate, 5, Init)
WEFT_SAME(cuUserObjectRetain, cudaUserObjectRetain, 2, Init)
WEFT_SAME(cuUserObjectRelease, cudaUserObjectRelease, 2, Init)
WEFT_SAME(cuGraphRetainUserObject, cudaGraphRetainUserObject, 4, Init)
WEFT_SAME(cuGraphReleaseUserObject, cudaGraphReleaseUserObject, 3, Init)

WEFT_SAME(cuGraphInstantiateWithFlags, cudaGraphInstantiateWithFlags, 3, Context)
WEFT_SAME(cuGraphInstantiateWithParams, cudaGraphInstantiateWithParams, 3, Context)
WEFT_PER_THREAD(cuGraphInstantiateWithParams, ptsz, 3)

Status cuGraphInstantiate_v2(Instance** instance, Graph* graph, Node** culprit, char* log,
                             std::size_t log_room) {
  give_if_wanted<Node*>(culprit, nullptr);
  give_if_wanted(log_room != 0 ? log : nullptr, '\0');
  return cuGraphInstantiateWithFlags(instance, graph, 0);
}
WEFT_OLDER(cuGraphInstantiate, cuGraphInstantiate_v2, 5)

WEFT_SAME(cuGraphExecDestroy, cudaGraphExecDestroy, 1, Init)
WEFT_SAME(cuGraphExecGetFlags, cudaGraphExecGetFlags, 2, Init)
WEFT_SAME(cuGraphExecUpdate_v2, cudaGraphExecUpdate, 3, Init)
WEFT_SAME_IN_STREAM(cuGraphUpload, cudaGraphUpload, 2)
WEFT_SAME_IN_STREAM(cuGraphLaunch, cudaGraphLaunch, 2)

}  // extern "C"

}  // namespace weft::cuda::libcuda
