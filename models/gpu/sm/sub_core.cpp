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
  entries_.push_back({warp.last_issue, &warp, ++serials_, block, Pipe::Alu});
}

void SubCore::remove(const Warp& warp) {
  for (auto younger = entries_.erase(entries_.begin() + warp.rank); younger != entries_.end();
       ++younger) {
    --younger->warp->rank;
  }
  times_.remove(warp.rank);
  const std::uint32_t older = isa::first_lanes(warp.rank);
  favourite_ = (favourite_ & older) | (favourite_ >> 1 & ~older);
}

void SubCore::move_origin(Cycles cycle) {
  times_ = IssueTimes{cycle};
  for (const Entry& entry : entries_) {
    times_.set_warp(entry.warp->rank, entry.warp->ready, entry.pipe);
  }
  for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
    times_.set_pipe(static_cast<Pipe>(pipe), pipe_free_[pipe]);
  }
}

}  // namespace weft
