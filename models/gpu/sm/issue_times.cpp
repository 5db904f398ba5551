#include "models/gpu/sm/issue_times.h"

#define HWY_BROKEN_EMU128 0  // Without vectors, it then has loops, and not one lane alone.
#include <hwy/highway.h>

namespace weft {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<std::int16_t> kTimes;
constexpr hn::Full128<std::uint8_t> kBytes;

}  // namespace

void IssueTimes::remove(unsigned rank) {
  *std::shift_left(ready_.begin() + rank, ready_.end(), 1) = kNever;
  std::shift_left(pipes_.begin() + rank, pipes_.end(), 1);
}

inline auto IssueTimes::due_times(unsigned first) const {
  const auto pipes = hn::Load(kBytes, &pipes_[first]);
  const auto low = hn::TableLookupBytes(hn::Load(kBytes, free_low_.data()), pipes);
  const auto high = hn::TableLookupBytes(hn::Load(kBytes, free_high_.data()), pipes);
  return std::pair{hn::Max(hn::Load(kTimes, &ready_[first]),
                           hn::BitCast(kTimes, hn::InterleaveLower(kBytes, low, high))),
                   hn::Max(hn::Load(kTimes, &ready_[first + 8]),
                           hn::BitCast(kTimes, hn::InterleaveUpper(kBytes, low, high)))};
}

std::uint32_t IssueTimes::due_by(Cycles cycle, std::size_t warps) const {
  const auto now = hn::Set(kTimes, shorten(cycle));
  const auto due_from = [&](unsigned first) {
    const auto [older, younger] = due_times(first);
    const auto waits =
        hn::ConcatEven(kBytes, hn::BitCast(kBytes, hn::VecFromMask(kTimes, now < younger)),
                       hn::BitCast(kBytes, hn::VecFromMask(kTimes, now < older)));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kBytes, hn::MaskFromVec(waits), reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<std::uint32_t>(bits ^ 0xffff) << first;
  };
  return due_from(0) | (warps > kAtOnce ? due_from(kAtOnce) : 0);
}

Cycles IssueTimes::soonest(std::size_t warps) const {
  const auto least_from = [&](unsigned first) {
    const auto [older, younger] = due_times(first);
    return hn::Min(older, younger);
  };
  auto times = warps > kAtOnce ? hn::Min(least_from(0), least_from(kAtOnce)) : least_from(0);
  // The lowest lane gathers them.
  times = hn::Min(times, hn::ShiftRightLanes<4>(kTimes, times));
  times = hn::Min(times, hn::ShiftRightLanes<2>(kTimes, times));
  const std::int16_t time = hn::GetLane(hn::Min(times, hn::ShiftRightLanes<1>(kTimes, times)));
  return time == kNever ? Cycles::never() : origin_ + Cycles{time};
}

}  // namespace weft
