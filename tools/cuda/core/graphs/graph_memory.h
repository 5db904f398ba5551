#pragma once

#include <set>

#include "tools/cuda/core/graphs/footprint.h"
#include "tools/cuda/core/graphs/graph.h"
#include "tools/cuda/core/memory/allocations.h"

namespace weft::cuda {

/// The addresses of an allocation node, and of later ones in its graph that follow its free.
struct GraphBlock {
  Allocation memory;
  GpuId gpu;
  GpuSet peers;
  std::uint64_t graph;               ///< The id of the one that allocates it.
  std::uint64_t freed_by = 0;        ///< The id of that graph's node, if one frees its last use.
  std::set<std::uint64_t> freers{};  ///< The other graphs that free it.
  bool is_live = false;  ///< From a launch that leaves it, until the call that frees it.
};

/// The memory that graphs allocate. A block is the driver's from the making of its node, until it
/// is free and no node is left that names it. All of these throw CallFailure or OutOfMemory.
class GraphMemory {
 public:
  /// What one launch does.
  struct Use {
    std::vector<GraphBlock*> allocated;  ///< Each only once.
    std::vector<GraphBlock*> freed;      ///< Of those that earlier launches left.
    std::set<GraphBlock*> left;
  };

  GraphMemory(DriverLink& driver, Streams& streams, Allocations& allocations);

  /// Adds the node, for which `work` has all but the block.
  Node& add_allocation(Graph& graph, const Nodes& after, work::Allocate work, GpuId gpu,
                       GpuSet peers);
  Node& add_free(Graph& graph, const Nodes& after, Address start);

  /// Throws if the nodes allocate what is live, or free what is not.
  [[nodiscard]] static Use use_of(const Nodes& in_order, bool frees_on_launch);
  void note_launch(const Use& use, QueuePosition end);

  [[nodiscard]] bool has(Address start) const { return blocks_.contains(start); }
  /// The block that holds the address, or null.
  [[nodiscard]] const GraphBlock* block_at(Address address) const;
  /// For `cudaFree` and `cudaFreeAsync`.
  void free(Address start, QueuePosition end);
  /// Hands back the blocks that nothing needs any more.
  void collect();

  Footprint& footprint_of(GpuId gpu) { return footprints_[index_of(gpu)]; }

 private:
  void release(GraphBlock& block, QueuePosition end);
  bool hand_back_if_unused(const std::shared_ptr<GraphBlock>& block);

  DriverLink& driver_;
  Streams& streams_;
  Allocations& allocations_;
  std::map<Address, std::shared_ptr<GraphBlock>> blocks_;
  std::vector<Footprint> footprints_;
};

}  // namespace weft::cuda
