#include "sim/isa/warp/convergence.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <tuple>

namespace weft::isa {

void Convergence::branch(LaneMask lanes, std::uint32_t target) {
  const LaneMask others = running_.lanes & ~lanes;
  if (others == 0) {
    running_.position = target;
  } else if (lanes != 0 && std::popcount(lanes) < std::popcount(others)) {
    divert(others, running_.position + 1);
    running_.position = target;
  } else {
    divert(lanes, target);
    advance();
  }
}

void Convergence::divert(LaneMask lanes, std::uint32_t target) {
  if (lanes != 0) {
    parked_.push_back({target, lanes});
    running_.lanes &= ~lanes;
  }
}

void Convergence::mark(LaneMask lanes, unsigned barrier) {
  if (lanes != 0) {
    forget(lanes, barrier);
    marks_.push_back({barrier, lanes, lanes});
  }
  advance();
}

Outcome Convergence::converge(LaneMask lanes, unsigned barrier) {
  if (parked_.empty() && lanes == running_.lanes) {
    advance();
    return Outcome::Continues;
  }
  return wait(lanes, barrier);
}

void Convergence::leave(LaneMask lanes, unsigned barrier) {
  for (Mark& mark : marks_) {
    mark.members &= mark.barrier == barrier ? ~(lanes & mark.holders) : kAllLanes;
  }
  forget(lanes, barrier);
  advance();
}

void Convergence::save(LaneMask lanes, unsigned barrier, Lanes& members) {
  for_each_bit(lanes, [&](unsigned lane) { members[lane] = 0; });
  for (const Mark& mark : marks_) {
    for_each_bit(mark.barrier == barrier ? lanes & mark.holders : 0,
                 [&](unsigned lane) { members[lane] = mark.members; });
  }
  forget(lanes, barrier);
  advance();
}

void Convergence::restore(LaneMask lanes, unsigned barrier, const Lanes& members) {
  forget(lanes, barrier);
  while (lanes != 0) {
    const LaneMask saved = members[lowest_lane(lanes)];
    const LaneMask holders = lanes_holding(members, saved) & lanes;
    // Lanes that stayed in the caller still hold that mark, though some may have left it since.
    const auto kept = std::ranges::find_if(marks_, [&](const Mark& mark) {
      return mark.barrier == barrier && (mark.members & holders) != 0 &&
             (mark.members & ~saved) == 0;
    });
    if (kept != marks_.end()) {
      kept->holders |= holders;
    } else {
      marks_.push_back({barrier, holders, saved});
    }
    lanes &= ~holders;
  }
  advance();
}

Outcome Convergence::wait_for_block(LaneMask lanes) {
  if (lanes == live_) {
    advance();
    return Outcome::WaitsForBlock;
  }
  return wait(lanes, kBlock);
}

Outcome Convergence::exit(LaneMask lanes) {
  live_ &= ~lanes;
  running_.lanes &= ~lanes;
  return live_ == 0 ? Outcome::Exited : carry_on();
}

bool Convergence::yield() {
  if (parked_.empty()) {
    return false;
  }
  const LaneMask lanes = running_.lanes;
  yielded_ |= lanes;
  parked_.insert(parked_.begin(), running_);
  switch_path();
  return running_.lanes != lanes;
}

std::size_t Convergence::hash() const {
  std::size_t hash = boost::hash_value(std::tuple{running_.position, running_.lanes, yielded_});
  for (const Mark& mark : marks_) {
    // A sum, since their order means nothing.
    hash += boost::hash_value(std::tuple{mark.barrier, mark.holders, mark.members});
  }
  for (const Path& path : parked_) {
    boost::hash_combine(hash, std::tuple{path.position, path.lanes, path.waits_for, path.mask});
  }
  return hash;
}

void Convergence::park(const Path& waiting) {
  const auto same_place = std::find_if(parked_.begin(), parked_.end(), [&](const Path& path) {
    return path.waits_for == waiting.waits_for && path.position == waiting.position &&
           path.mask == waiting.mask;
  });
  if (same_place != parked_.end()) {
    same_place->lanes |= waiting.lanes;
  } else if (waiting.lanes != 0) {
    parked_.push_back(waiting);
  }
  running_.lanes &= ~waiting.lanes;
}

Outcome Convergence::wait(LaneMask lanes, unsigned barrier) {
  park({running_.position + 1, lanes, barrier});
  return carry_on();
}

Outcome Convergence::carry_on() {
  if (running_.lanes == 0) {
    return switch_path();
  }
  advance();
  return Outcome::Continues;
}

Outcome Convergence::switch_path() {
  release_complete_meetings();
  release_complete_barriers();
  const auto can_run = [](const Path& path) { return path.waits_for == kNothing; };
  // A mask may name lanes that wait at BSYNC, and that would exit if they were let through.
  if (const LaneMask meeting = waiting_for(kMask);
      meeting != 0 && std::ranges::none_of(parked_, can_run)) {
    yielded_ |= meeting;
    release_complete_barriers();
  }
  Outcome outcome = Outcome::Continues;
  if (waiting_for(kBlock) == live_) {
    release(kBlock, live_);
    outcome = Outcome::WaitsForBlock;
  }
  const auto next = std::find_if(parked_.rbegin(), parked_.rend(), can_run);
  if (next == parked_.rend()) {
    return Outcome::Stuck;
  }
  running_ = *next;
  yielded_ &= ~running_.lanes;
  parked_.erase(std::next(next).base());
  return outcome;
}

void Convergence::forget(LaneMask lanes, unsigned barrier) {
  for (Mark& mark : marks_) {
    mark.holders &= mark.barrier == barrier ? ~lanes : kAllLanes;
  }
  std::erase_if(marks_, [](const Mark& mark) { return mark.holders == 0; });
}

void Convergence::release_complete_barriers() {
  std::uint32_t in_use = 0;
  for (const Path& path : parked_) {
    in_use |= path.waits_for < kBarriers ? 1U << path.waits_for : 0;
  }
  for_each_bit(in_use, [&](unsigned barrier) {
    const LaneMask waiting = waiting_for(barrier);
    LaneMask free = waiting;
    for (Mark& mark : marks_) {
      const LaneMask arrived = mark.barrier == barrier ? waiting & mark.holders : 0;
      if ((mark.members & live_ & ~yielded_ & ~arrived) == 0) {
        mark.members &= ~arrived;
      } else {
        free &= ~arrived;
      }
    }
    release(barrier, free);
  });
}

void Convergence::release(unsigned barrier, LaneMask lanes) {
  for (std::size_t index = 0; index < parked_.size(); ++index) {
    const Path path = parked_[index];
    if (path.waits_for == barrier && (path.lanes & lanes) != 0) {
      parked_[index] = {path.position, path.lanes & lanes};
      if ((path.lanes & ~lanes) != 0) {
        parked_.push_back({path.position, path.lanes & ~lanes, barrier});
      }
    }
  }
}

LaneMask Convergence::waiting_for(unsigned barrier) const {
  LaneMask lanes = 0;
  for (const Path& path : parked_) {
    lanes |= path.waits_for == barrier ? path.lanes : 0;
  }
  return lanes;
}

}  // namespace weft::isa
