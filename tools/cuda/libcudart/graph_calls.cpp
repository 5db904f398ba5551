// Graphs as a whole: their shapes, their memory and their user objects.
#include "tools/cuda/core/calls/graph_building.h"
#include "tools/cuda/libcudart/common_calls.h"

namespace weft::cuda::libcudart {
namespace {

/// `count` brings the room that there is, and takes how many were given, or else how many there
/// are.
void give_nodes(const Nodes& all, Node** nodes, std::size_t* count, EdgeData* edges = nullptr) {
  const std::size_t room = required(count);
  require(nodes != nullptr ? room != 0 : edges == nullptr);
  *count = nodes == nullptr ? all.size() : std::min(room, all.size());
  for (std::size_t index = 0; nodes != nullptr && index < room; ++index) {
    nodes[index] = index < all.size() ? all[index] : nullptr;
  }
  std::fill_n(edges, edges != nullptr ? room : 0, EdgeData{});
}

Level& level_for(Context& cuda, int device, FootprintAttribute attribute) {
  Footprint& footprint = cuda.graphs().memory.footprint_of(cuda.gpu(device));
  require(attribute <= FootprintAttribute::MostReserved);
  return attribute < FootprintAttribute::Reserved ? footprint.used : footprint.reserved;
}

bool is_highest(FootprintAttribute attribute) {
  return attribute == FootprintAttribute::MostUsed || attribute == FootprintAttribute::MostReserved;
}

}  // namespace

extern "C" {

Status cudaGraphCreate(Graph** graph, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(graph != nullptr);
    *graph = &create_graph(cuda, flags);
  });
}

Status cudaGraphClone(Graph** clone, Graph* original) {
  return Context::call([&](Context& cuda) {
    require(clone != nullptr);
    *clone = &clone_graph(cuda, original);
  });
}

Status cudaGraphDestroy(Graph* graph) {
  return Context::call([&](Context& cuda) { destroy_graph(cuda, graph); });
}

Status cudaGraphDestroyNode(Node* node) {
  return Context::call(
      [&](Context& cuda) { edited(cuda, &Node::resolve(node).graph).remove(*node); });
}

Status cudaGraphNodeFindInClone(Node** twin, Node* original, Graph* clone) {
  return Context::call([&](Context&) { required(twin) = &find_in_clone(original, clone); });
}

Status cudaGraphNodeGetType(Node* node, NodeType* type) {
  return Context::call([&](Context&) { required(type) = type_of(Node::resolve(node).work); });
}

Status cudaGraphDebugDotPrint(Graph* graph, const char* path, unsigned /*detail*/) {
  return Context::call([&](Context&) { write_dot_file(graph, path); });
}

Status cudaGraphGetNodes(Graph* graph, Node** nodes, std::size_t* count) {
  return Context::call([&](Context&) { give_nodes(Graph::resolve(graph).nodes(), nodes, count); });
}

Status cudaGraphGetRootNodes(Graph* graph, Node** nodes, std::size_t* count) {
  return Context::call([&](Context&) {
    give_nodes(Graph::resolve(graph).nodes([](const Node& node) { return node.before.empty(); }),
               nodes, count);
  });
}

Status cudaGraphNodeGetDependencies_v2(Node* node, Node** nodes, EdgeData* edges,
                                       std::size_t* count) {
  return Context::call(
      [&](Context&) { give_nodes(Node::resolve(node).before, nodes, count, edges); });
}

Status cudaGraphNodeGetDependentNodes_v2(Node* node, Node** nodes, EdgeData* edges,
                                         std::size_t* count) {
  return Context::call(
      [&](Context&) { give_nodes(Node::resolve(node).after, nodes, count, edges); });
}

Status cudaGraphGetEdges_v2(Graph* graph, Node** from, Node** to, EdgeData* edges,
                            std::size_t* count) {
  return Context::call([&](Context&) {
    require((from == nullptr) == (to == nullptr));
    Nodes starts;
    Nodes ends;
    for (Node* node : Graph::resolve(graph).nodes()) {
      starts.insert(starts.end(), node->after.size(), node);
      ends.insert(ends.end(), node->after.begin(), node->after.end());
    }
    std::size_t room = required(count);
    give_nodes(starts, from, &room, edges);
    give_nodes(ends, to, count);
  });
}

Status cudaGraphAddDependencies_v2(Graph* graph, Node* const* from, Node* const* to,
                                   const EdgeData* edges, std::size_t count) {
  return Context::call([&](Context& cuda) {
    require_ordinary(cuda, edges, count);
    edited(cuda, graph).connect(list_at(from, count), list_at(to, count));
  });
}

Status cudaGraphRemoveDependencies_v2(Graph* graph, Node* const* from, Node* const* to,
                                      const EdgeData* edges, std::size_t count) {
  return Context::call([&](Context& cuda) {
    require_ordinary(cuda, edges, count);
    edited(cuda, graph).disconnect(list_at(from, count), list_at(to, count));
  });
}

Status cudaDeviceGetGraphMemAttribute(int device, FootprintAttribute attribute,
                                      std::uint64_t* value) {
  return Context::call([&](Context& cuda) {
    const Level& level = level_for(cuda, device, attribute);
    required(value) = (is_highest(attribute) ? level.highest() : level.now()).count();
  });
}

Status cudaDeviceSetGraphMemAttribute(int device, FootprintAttribute attribute,
                                      const std::uint64_t* value) {
  return Context::call([&](Context& cuda) {
    Level& level = level_for(cuda, device, attribute);
    require(is_highest(attribute));
    level.reset_highest(required(value));
  });
}

Status cudaDeviceGraphMemTrim(int device) {
  return Context::call(
      [&](Context& cuda) { cuda.graphs().memory.footprint_of(cuda.gpu(device)).trim(); });
}

Status cudaUserObjectCreate(UserObject** object, void* argument, void (*destroy)(void*),
                            unsigned count, unsigned flags) {
  return Context::call([&](Context& cuda) {
    require(object != nullptr);
    *object = cuda.graphs().objects.create({destroy, argument}, count, flags);
  });
}

Status cudaUserObjectRetain(UserObject* object, unsigned count) {
  return Context::call([&](Context& cuda) {
    UserObjects& objects = cuda.graphs().objects;
    objects.of_program().retain(objects.resolve(object), count);
  });
}

Status cudaUserObjectRelease(UserObject* object, unsigned count) {
  return Context::call([&](Context& cuda) {
    UserObjects& objects = cuda.graphs().objects;
    objects.of_program().release(objects.resolve(object), count);
  });
}

Status cudaGraphRetainUserObject(Graph* graph, UserObject* object, unsigned count, unsigned moves) {
  return Context::call([&](Context& cuda) {
    References& of_graph = Graph::resolve(graph).objects;
    const std::shared_ptr<UserObject> known = cuda.graphs().objects.resolve(object);
    require(moves <= 1);
    if (moves != 0) {
      cuda.graphs().objects.of_program().release(known, count);
    }
    of_graph.retain(known, count);
  });
}

Status cudaGraphReleaseUserObject(Graph* graph, UserObject* object, unsigned count) {
  return Context::call([&](Context& cuda) {
    Graph::resolve(graph).objects.release(cuda.graphs().objects.resolve(object), count);
  });
}

}  // extern "C"
}  // namespace weft::cuda::libcudart
