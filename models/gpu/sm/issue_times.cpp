#include "models/gpu/sm/issue_times.h"

#define HWY_BROKEN_EMU128 0  // Without vectors, it then has loops, and not one lane alone.
#include <hwy/highway.h>

namespace weft {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<std::int16_t> kTimes;
constexpr hn::Full128<std::uint8_t> kFlags;

/// For sixteen times: all ones where they are later.
HWY_INLINE auto are_after(const std::int16_t* times, hn::Vec<decltype(kTimes)> now) {
  const auto half = [&](unsigned first) {
    return hn::BitCast(kFlags, hn::VecFromMask(kTimes, now < hn::Load(kTimes, times + first)));
  };
  return hn::ConcatEven(kFlags, half(8), half(0));
}

}  // namespace

void IssueTimes::remove(unsigned rank) {
  *std::shift_left(ready_.begin() + rank, ready_.end(), 1) = kNever;
  std::shift_left(pipes_.begin() + rank, pipes_.end(), 1);
}

std::uint32_t IssueTimes::due_by(Cycles cycle, std::size_t warps) const {
  const auto now = hn::Set(kTimes, shorten(cycle));
  const auto is_busy = are_after(free_.data(), now);
  const auto due_from = [&](unsigned first) {
    const auto waits = are_after(&ready_[first], now) |
                       hn::TableLookupBytes(is_busy, hn::Load(kFlags, &pipes_[first]));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kFlags, hn::MaskFromVec(waits), reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<std::uint32_t>(bits ^ 0xffff) << first;
  };
  return due_from(0) | (warps > kAtOnce ? due_from(kAtOnce) : 0);
}

Cycles IssueTimes::next_change(Cycles cycle, std::size_t warps) const {
  const auto now = hn::Set(kTimes, shorten(cycle));
  auto soonest = hn::Set(kTimes, kNever);
  const auto consider = [&](const std::int16_t* sixteen) {
    for (const std::int16_t* eight : {sixteen, sixteen + 8}) {
      const auto times = hn::Load(kTimes, eight);
      soonest = hn::Min(soonest, hn::IfThenElse(now < times, times, hn::Set(kTimes, kNever)));
    }
  };
  consider(free_.data());
  consider(ready_.data());
  if (warps > kAtOnce) {
    consider(&ready_[kAtOnce]);
  }
  const std::int16_t time = hn::GetLane(hn::MinOfLanes(kTimes, soonest));
  return time == kNever ? Cycles::never() : origin_ + Cycles{time};
}

}  // namespace weft
