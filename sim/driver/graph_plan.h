// How a graph's nodes are laid on queues, which run their commands in order.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/memory/address.h"

namespace weft {

struct GraphNode {
  enum class Kind : std::uint8_t {
    Nothing,  ///< It only passes on an order.
    OnSms,    ///< A kernel, or a copy within one GPU, which a card runs as a kernel.
    Other
  };

  Kind kind;
  GpuId gpu;
  std::vector<std::size_t> after;  ///< Earlier nodes, by their places.
};

/// Each lane is a queue. A node goes to one whose nodes it has to follow anyway, so the lanes add
/// no order of their own, until a GPU has `kMostLanes`.
class GraphPlan {
 public:
  /// As many kernels as a card runs at once.
  static constexpr unsigned kMostLanes = 128;

  struct Lane {
    GpuId gpu;
    unsigned number;  ///< Among that GPU's.
    std::size_t last = 0;
  };

  /// One for each node.
  struct Step {
    std::size_t lane;
    bool is_root;
    bool is_chained;                   ///< As GraphRole::Chained.
    std::vector<std::size_t> waits{};  ///< The nodes that its lane must wait for first.
    bool is_followed = false;
  };

  explicit GraphPlan(std::span<const GraphNode> nodes);

  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  /// For each lane, one more than the place of its last node that has surely ended.
  using Progress = std::vector<std::size_t>;

  std::size_t lane_for(const GraphNode& node, const Progress& before);

  std::vector<Lane> lanes_;
  std::vector<Step> steps_;
};

}  // namespace weft
