#include "models/gpu/sub_core.h"

namespace weft {

const isa::Instruction& WarpView::next_instruction(unsigned rank) const {
  return *entries_[rank].warp->next;
}

Cycles WarpView::last_issue(unsigned rank) const { return entries_[rank].warp->last_issue; }

unsigned WarpView::index_in_block(unsigned rank) const {
  return entries_[rank].warp->index_in_block;
}

void SubCore::schedule_with(std::unique_ptr<WarpScheduler> scheduler) {
  scheduler_ = std::move(scheduler);
  is_greedy_ = scheduler_->is_greedy();
}

void SubCore::add(Warp& warp) {
  warp.rank = static_cast<unsigned>(entries_.size());
  entries_.push_back({Cycles::never(), &warp, ++serials_, Pipe::Alu});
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
