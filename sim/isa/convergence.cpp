#include "sim/isa/convergence.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <tuple>

namespace weft::isa {

namespace {

// A polling loop need not contain YIELD, yet the lanes that it waits for must get their turn.
constexpr unsigned kTurnsBeforeSwitch = 64;

}  // namespace

void Convergence::branch(LaneMask lanes, std::uint32_t target) {
  if (lanes != running_.lanes) {
    divert(lanes, target);
    carry_on();
    return;
  }
  const bool loops = target <= running_.position;
  running_.position = target;
  if (loops && !parked_.empty() && ++loop_turns_ % kTurnsBeforeSwitch == 0) {
    parked_.insert(parked_.begin(), running_);
    switch_path();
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
    members_[barrier] = lanes;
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

void Convergence::yield() {
  advance();
  if (!parked_.empty()) {
    yielded_ |= running_.lanes;
    parked_.insert(parked_.begin(), running_);
    switch_path();
  }
}

std::size_t Convergence::hash() const {
  std::size_t hash = boost::hash_range(members_.begin(), members_.end());
  boost::hash_combine(hash, std::tuple{running_.position, running_.lanes, yielded_});
  for (const Path& path : parked_) {
    boost::hash_combine(hash, std::tuple{path.position, path.lanes, path.waits_for});
    boost::hash_combine(hash, path.waits_for == kNothing ? loop_turns_ % kTurnsBeforeSwitch : 0);
  }
  return hash;
}

Outcome Convergence::wait(LaneMask lanes, unsigned barrier) {
  const std::uint32_t after = running_.position + 1;
  const auto same_place = std::find_if(parked_.begin(), parked_.end(), [&](const Path& path) {
    return path.waits_for == barrier && path.position == after;
  });
  if (same_place != parked_.end()) {
    same_place->lanes |= lanes;
  } else if (lanes != 0) {
    parked_.push_back({after, lanes, barrier});
  }
  running_.lanes &= ~lanes;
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
  release_complete_barriers();
  Outcome outcome = Outcome::Continues;
  if (waiting_for(kBlock) == live_) {
    release(kBlock);
    outcome = Outcome::WaitsForBlock;
  }
  const auto next = std::find_if(parked_.rbegin(), parked_.rend(),
                                 [](const Path& path) { return path.waits_for == kNothing; });
  if (next == parked_.rend()) {
    return Outcome::Stuck;
  }
  running_ = *next;
  yielded_ &= ~running_.lanes;
  parked_.erase(std::next(next).base());
  return outcome;
}

void Convergence::release_complete_barriers() {
  for (const Path& path : parked_) {
    const unsigned barrier = path.waits_for;
    if (barrier >= kBarriers) {
      continue;
    }
    const LaneMask arrived = waiting_for(barrier);
    if ((members_[barrier] & live_ & ~yielded_ & ~arrived) == 0) {
      members_[barrier] &= ~arrived;
      release(barrier);
    }
  }
}

void Convergence::release(unsigned barrier) {
  for (Path& path : parked_) {
    if (path.waits_for == barrier) {
      path.waits_for = kNothing;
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
