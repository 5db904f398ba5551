#pragma once

#include "tools/cuda/core/graphs/graph_memory.h"
#include "tools/cuda/core/graphs/instance.h"

namespace weft::cuda {

/// All that a program has of graphs.
struct Graphs {
  Graph& keep(const std::shared_ptr<Graph>& graph) { return *(graphs[graph.get()] = graph); }

  GraphMemory memory;
  UserObjects objects;
  std::map<const Graph*, std::shared_ptr<Graph>> graphs{};  ///< Without those within nodes.
  std::map<const Instance*, std::unique_ptr<Instance>> instances{};
};

}  // namespace weft::cuda
