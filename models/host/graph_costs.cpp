#include "models/host/graph_costs.h"

#include <array>

#include "sim/core/schema.h"

namespace weft {

void GraphCosts::describe(Schema& schema) {
  const Range<Time> time{0_ns, 1_ms};
  schema.number("edit", edit, time, "The host's time in a call that adds or changes a node");
  schema.number("instantiate", instantiate, time, "Its time for each node that it instantiates");
  schema.number("update", update, time, "Its time for each node of a graph that it updates");
  schema.number("upload", upload, time,
                "Its time for each node that runs on SMs, in an upload or a first launch");
  schema.number("launch", launch, time, "Its time in each launch of a graph");
  schema.number("piece", piece, time,
                "What each node adds to that, but for kernels that follow only kernels");
}

Time GraphCosts::of(const call::Graph& call) const {
  switch (call.step) {
    case call::Graph::Step::Instantiate: return edit + instantiate * call.nodes;
    case call::Graph::Step::Update: return edit + update * call.nodes;
    case call::Graph::Step::Upload: return upload * call.nodes;
    case call::Graph::Step::Launch: return launch;
    default: return edit;
  }
}

std::string_view name_of(call::Graph::Step step) {
  constexpr std::array kNames{"build graph", "instantiate graph", "update graph", "upload graph",
                              "launch graph"};
  return kNames.at(index_of(step));
}

}  // namespace weft
