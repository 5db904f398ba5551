#pragma once

#include <unordered_map>

#include "sim/driver/graph_plan.h"
#include "tools/cuda/core/graphs/graph.h"

namespace weft::cuda {

/// A `cudaGraphExec_t` points to one of these: a graph's own copy, which can be launched.
class Instance : public Handle<Instance> {
 public:
  /// `cudaGraphInstantiateFlags`.
  enum Flag : std::uint64_t { FreesOnLaunch = 1, Uploads = 2, ForDevices = 4, UsesPriorities = 8 };

  /// Its nodes and its children's, each after those that it follows, and their queues.
  struct Schedule {
    Nodes nodes;
    GraphPlan plan;
    std::vector<bool> is_on_sms;  ///< Only such nodes take time to upload.
  };

  /// The graph must have no cycle, nor may its children.
  Instance(const Graph& graph, std::uint64_t flags);

  [[nodiscard]] bool has(Flag flag) const { return (flags_ & flag) != 0; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(twins_.size()); }
  [[nodiscard]] Graph& graph() const { return *graph_; }
  /// Its copy of a node of that graph. Throws CallFailure.
  [[nodiscard]] Node& twin_of(Node* original) const;
  /// What it and its children refer to.
  [[nodiscard]] References objects() const;

  const Schedule& schedule(Events& events);
  /// To be called when a node has changed.
  void forget_schedule() { schedule_.reset(); }

  std::uint64_t source;  ///< The id of the graph that it was made or last updated from.
  bool is_uploaded = false;
  std::optional<QueuePosition> last_end;  ///< Of its latest launch, which the next follows.

 private:
  std::shared_ptr<Graph> graph_;
  std::uint64_t flags_;
  std::unordered_map<std::uint64_t, Node*> twins_;
  std::optional<Schedule> schedule_;
};

}  // namespace weft::cuda
