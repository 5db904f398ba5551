#include "models/gpu/sm/sub_core.h"

namespace weft {

const isa::Instruction& WarpView::next_instruction(unsigned rank) const {
  return *entries_[rank].warp->next;
}

unsigned WarpView::index_in_block(unsigned rank) const {
  return entries_[rank].warp->index_in_block;
}

void SubCore::schedule_with(std::unique_ptr<WarpScheduler> scheduler) {
  scheduler_ = std::move(scheduler);
  is_greedy_ = scheduler_->is_greedy();
}

void SubCore::add(Warp& warp) {
  warp.rank = static_cast<unsigned>(entries_.size());
  const bool follows = !entries_.empty() && entries_.back().warp->block == warp.block;
  const auto block =
      static_cast<std::uint16_t>(entries_.empty() ? 0 : entries_.back().block + (follows ? 0 : 1));
  entries_.push_back({Cycles::never(), warp.last_issue, &warp, ++serials_, block, Pipe::Alu});
}

void SubCore::remove(const Warp& warp) {
  for (auto younger = entries_.erase(entries_.begin() + warp.rank); younger != entries_.end();
       ++younger) {
    --younger->warp->rank;
  }
  if (favourite_ == &warp) {
    favourite_ = nullptr;
  }
}

}  // namespace weft
