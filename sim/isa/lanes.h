// The 32 threads of a warp.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace weft::isa {

constexpr unsigned kWarpSize = 32;

/// One bit a lane.
using LaneMask = std::uint32_t;
constexpr LaneMask kAllLanes = ~LaneMask{0};

/// One register of a warp. Aligned for the widest host vectors.
struct alignas(64) Lanes : std::array<std::uint32_t, kWarpSize> {};

/// Calls `visit` with the index of each set bit, lowest first.
template <class Visit>
inline void for_each_bit(std::uint32_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) {
    visit(static_cast<unsigned>(std::countr_zero(mask)));
  }
}

template <class Visit>
inline void for_each_lane(LaneMask lanes, Visit visit) {
  if (lanes != kAllLanes) {
    for_each_bit(lanes, visit);
    return;
  }
  // The usual case, as a loop that the compiler can unroll and vectorise.
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    visit(lane);
  }
}

}  // namespace weft::isa
