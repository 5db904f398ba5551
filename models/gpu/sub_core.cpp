#include "models/gpu/sub_core.h"

namespace weft {

void SubCore::add(Warp& warp) {
  warp.rank = static_cast<unsigned>(entries_.size());
  entries_.push_back({Cycles::never(), &warp, Pipe::Alu});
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
