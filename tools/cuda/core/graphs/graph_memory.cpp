#include "tools/cuda/core/graphs/graph_memory.h"

namespace weft::cuda {

GraphMemory::GraphMemory(DriverLink& driver, Streams& streams, Allocations& allocations)
    : driver_(driver),
      streams_(streams),
      allocations_(allocations),
      footprints_(driver.gpu_count(), Footprint(driver)) {}

Node& GraphMemory::add_allocation(Graph& graph, const Nodes& after, work::Allocate work, GpuId gpu,
                                  GpuSet peers) {
  graph.require_own(after);
  require(work.size != 0_B);
  require(work.size <= kGpuWindowSize, Status::MemoryAllocation);
  Bytes outgrown;
  const auto can_serve = [&](const Node& node) {
    const auto* free = std::get_if<work::Free>(&node.work);
    if (free == nullptr || free->block->freed_by != node.id() || free->block->gpu != gpu ||
        free->block->peers != peers) {
      return false;
    }
    outgrown = std::max(outgrown, free->block->memory.size);
    return work.size <= free->block->memory.size;
  };
  if (Node* const earlier = graph.freed_blocks != 0 ? find_ancestor(after, can_serve) : nullptr) {
    work.block = earlier->as<work::Free>().block;
    work.block->freed_by = 0;
    --graph.freed_blocks;
  } else {
    // Blocks grow by leaps, so that a chain of ever larger allocations needs few.
    const Bytes size = std::max(work.size, Bytes{outgrown.count() * 3 / 2});
    const Address start = allocations_.allocate_on(gpu, size);
    driver_.set_access(start, peers);
    work.block = blocks_[start] =
        std::make_shared<GraphBlock>(GraphBlock{{start, size}, gpu, peers, graph.id()});
  }
  return graph.add(gpu, std::move(work), after);
}

// Either its own graph frees an allocation, or others do.
Node& GraphMemory::add_free(Graph& graph, const Nodes& after, Address start) {
  require(has(start));
  const std::shared_ptr<GraphBlock>& block = blocks_.at(start);
  const bool is_own = block->graph == graph.id();
  require(block->freed_by == 0 &&
          (is_own ? block->freers.empty() : !block->freers.contains(graph.id())));
  Node& node = graph.add(block->gpu, work::Free{block}, after);
  if (is_own) {
    block->freed_by = node.id();
    ++graph.freed_blocks;
  } else {
    block->freers.insert(graph.id());
  }
  return node;
}

GraphMemory::Use GraphMemory::use_of(const Nodes& in_order, bool frees_on_launch) {
  Use use;
  std::set<GraphBlock*> own;
  for (const Node* node : in_order) {
    const auto* allocate = std::get_if<work::Allocate>(&node->work);
    if (allocate == nullptr || !own.insert(allocate->block.get()).second) {
      continue;
    }
    GraphBlock* const block = use.allocated.emplace_back(allocate->block.get());
    if (block->is_live) {
      require(frees_on_launch);
      use.freed.push_back(block);
    }
  }
  for (const Node* node : in_order) {
    if (const auto* allocate = std::get_if<work::Allocate>(&node->work)) {
      use.left.insert(allocate->block.get());
    } else if (const auto* free = std::get_if<work::Free>(&node->work)) {
      use.left.erase(free->block.get());
      if (!own.contains(free->block.get())) {
        require(free->block->is_live);
        use.freed.push_back(free->block.get());
      }
    }
  }
  return use;
}

void GraphMemory::note_launch(const Use& use, QueuePosition end) {
  for (GraphBlock* block : use.freed) {
    release(*block, end);
  }
  std::map<GpuId, std::pair<Bytes, Footprint::Lasting>> needs;
  for (GraphBlock* block : use.allocated) {
    auto& [size, lasting] = needs[block->gpu];
    size += block->memory.size;
    block->is_live = use.left.contains(block);
    if (block->is_live) {
      lasting.push_back(block->memory);
    }
  }
  for (const auto& [gpu, need] : needs) {
    footprint_of(gpu).reserve(end, need.first, need.second);
  }
}

const GraphBlock* GraphMemory::block_at(Address address) const {
  const auto after = blocks_.upper_bound(address);
  const GraphBlock* block = after == blocks_.begin() ? nullptr : std::prev(after)->second.get();
  return block != nullptr && block->memory.holds(address, 1_B) ? block : nullptr;
}

void GraphMemory::free(Address start, QueuePosition end) {
  require(blocks_.at(start)->is_live);
  release(*blocks_.at(start), end);
  if (hand_back_if_unused(blocks_.at(start))) {
    blocks_.erase(start);
  }
}

void GraphMemory::release(GraphBlock& block, QueuePosition end) {
  block.is_live = false;
  footprint_of(block.gpu).release(block.memory.start, end);
}

void GraphMemory::collect() {
  std::erase_if(blocks_, [&](const auto& entry) { return hand_back_if_unused(entry.second); });
}

bool GraphMemory::hand_back_if_unused(const std::shared_ptr<GraphBlock>& block) {
  if (block.use_count() != 1 || block->is_live) {
    return false;
  }
  std::vector<QueuePosition> ends;
  for (unsigned gpu = 0; gpu < driver_.gpu_count(); ++gpu) {
    std::ranges::copy(streams_.ends_on(GpuId{gpu}), std::back_inserter(ends));
  }
  allocations_.release_after(block->memory, std::move(ends));
  return true;
}

}  // namespace weft::cuda
