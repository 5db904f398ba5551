// The part of Convergence that serves WARPSYNC.
#include <algorithm>
#include <utility>

#include "sim/isa/warp/convergence.h"

namespace weft::isa {

Outcome Convergence::meet(LaneMask lanes, const Lanes& masks, Meeting meeting,
                          std::uint32_t resume) {
  if (meeting == Meeting::Collective && lanes != 0) {
    after_collective_.push_back({resume, lanes});
  }
  bool all_are_here = true;
  for (LaneMask left = lanes; left != 0;) {
    const LaneMask mask = masks[lowest_lane(left)];
    const LaneMask group = lanes_holding(masks, mask) & left;
    all_are_here = all_are_here && covers(group, mask) &&
                   (meeting == Meeting::Plain || group == running_.lanes);
    left &= ~group;
  }
  for (LaneMask left = all_are_here ? 0 : lanes; left != 0;) {
    const LaneMask mask = masks[lowest_lane(left)];
    const LaneMask group = lanes_holding(masks, mask) & left;
    park({running_.position + 1, group, kMask, mask, meeting});
    left &= ~group;
  }
  return carry_on();
}

void Convergence::end_collective() {
  const LaneMask lanes = running_.lanes;
  Path last{running_.position + 1, 0};
  for (Path& path : after_collective_) {
    if (const LaneMask own = path.lanes & lanes; own != 0) {
      if (path.position != last.position) {
        divert(std::exchange(last.lanes, 0), std::exchange(last.position, path.position));
      }
      last.lanes |= own;
      path.lanes &= ~own;
    }
  }
  std::erase_if(after_collective_, [](const Path& path) { return path.lanes == 0; });
  running_.position = last.position;
}

void Convergence::release_complete_meetings() {
  const auto is_complete = [&](const Path& waiting) {
    LaneMask arrived = 0;
    for (const Path& path : parked_) {
      const bool has_same_mask = ((path.mask ^ waiting.mask) & live_) == 0;
      arrived |= path.waits_for == kMask && has_same_mask ? path.lanes : 0;
    }
    return covers(arrived, waiting.mask);
  };
  LaneMask free = 0;
  for (const Path& path : parked_) {
    free |= path.waits_for == kMask && is_complete(path) ? path.lanes : 0;
  }
  if (free == 0) {
    return;
  }
  const auto join = [&](const Path& a, const Path& b) {
    const bool has_same_mask = ((a.mask ^ b.mask) & live_) == 0;
    return (a.lanes & free) != 0 && (b.lanes & free) != 0 && a.meeting == b.meeting &&
           (a.meeting == Meeting::Collective || a.position == b.position) &&
           (a.meeting == Meeting::Plain || has_same_mask);
  };
  for (auto path = parked_.begin(); path != parked_.end(); ++path) {
    for (auto later = path + 1; later != parked_.end(); ++later) {
      path->lanes |= join(*path, *later) ? std::exchange(later->lanes, 0) : 0;
    }
  }
  std::erase_if(parked_, [](const Path& path) { return path.lanes == 0; });
  release(kMask, free);
}

}  // namespace weft::isa
