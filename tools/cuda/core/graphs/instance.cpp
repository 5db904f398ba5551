#include "tools/cuda/core/graphs/instance.h"

#include "sim/core/overloaded.h"

namespace weft::cuda {
namespace {

using NodePlaces = std::vector<std::size_t>;

GraphNode described(const Node& node, NodePlaces after, Events& events) {
  using Kind = GraphNode::Kind;
  GraphNode plain{Kind::Other, node.gpu, std::move(after)};
  std::visit(
      Overloaded{[&](const work::Kernel& kernel) {
                   plain.kind = Kind::OnSms;
                   plain.gpu = kernel.gpu;
                 },
                 [&](const work::Copy& copy) {
                   plain.kind =
                       Driver::kind_of_copy(node.gpu, copy.to.memory.start, copy.from.memory.start);
                 },
                 [&](const work::Record& one) { plain.gpu = events.resolve(one.event.get()).gpu; },
                 [](const work::Set&) {}, [](const work::Host&) {}, [](const work::Wait&) {},
                 [&](const auto&) { plain.kind = Kind::Nothing; }},
      node.work);
  plain.kind = node.is_enabled ? plain.kind : Kind::Nothing;
  return plain;
}

/// Lists a graph, whose roots are to follow `start`. A child's own node comes after its graph's.
/// Returns the places of its last nodes.
NodePlaces flatten(const Graph& graph, const NodePlaces& start, Events& events, Nodes& nodes,
                   std::vector<GraphNode>& plain) {
  std::unordered_map<const Node*, std::size_t> places;
  NodePlaces ends;
  for (Node* node : graph.in_order().value_or(Nodes{})) {
    NodePlaces after = node->before.empty() ? start : NodePlaces{};
    for (const Node* earlier : node->before) {
      after.push_back(places.at(earlier));
    }
    if (const Graph* child = node->child()) {
      after = flatten(*child, after, events, nodes, plain);
    }
    if (node->after.empty()) {
      ends.push_back(nodes.size());
    }
    places[node] = nodes.size();
    nodes.push_back(node);
    plain.push_back(described(*node, std::move(after), events));
  }
  return ends.empty() ? start : ends;
}

}  // namespace

Instance::Instance(const Graph& graph, std::uint64_t flags)
    : source(graph.id()), graph_(graph.clone()), flags_(flags) {
  graph_->for_each_node([&](Node& node) { twins_[node.original] = &node; });
}

Node& Instance::twin_of(Node* original) const {
  const auto found = twins_.find(Node::resolve(original).id());
  require(found != twins_.end());
  return *found->second;
}

References Instance::objects() const {
  References all = graph_->objects;
  graph_->for_each_node([&](const Node& node) {
    if (const Graph* child = node.child()) {
      all.add(child->objects);
    }
  });
  return all;
}

const Instance::Schedule& Instance::schedule(Events& events) {
  if (!schedule_) {
    Nodes nodes;
    std::vector<GraphNode> plain;
    flatten(*graph_, {}, events, nodes, plain);
    schedule_ = {std::move(nodes), GraphPlan(plain), {}};
    for (const GraphNode& node : plain) {
      schedule_->is_on_sms.push_back(node.kind == GraphNode::Kind::OnSms);
    }
  }
  return *schedule_;
}

}  // namespace weft::cuda
