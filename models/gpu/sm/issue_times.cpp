#include "models/gpu/sm/issue_times.h"

// Vectors of unknown size cannot be members of a struct.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_BROKEN_EMU128 0  // Without vectors, it then has loops, and not one lane alone.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::due_times {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<std::int16_t> kTimes;
constexpr hn::Full128<std::uint8_t> kBytes;

/// When eight and eight warps are due.
struct Sixteen {
  hn::Vec<decltype(kTimes)> older;
  hn::Vec<decltype(kTimes)> younger;
};

HWY_INLINE Sixteen from(unsigned first, const IssueTimes::Table& table) {
  const auto pipes = hn::Load(kBytes, &table.pipes[first]);
  const auto low = hn::TableLookupBytes(hn::Load(kBytes, table.free_low.data()), pipes);
  const auto high = hn::TableLookupBytes(hn::Load(kBytes, table.free_high.data()), pipes);
  return {hn::Max(hn::Load(kTimes, &table.ready[first]),
                  hn::BitCast(kTimes, hn::InterleaveLower(kBytes, low, high))),
          hn::Max(hn::Load(kTimes, &table.ready[first + 8]),
                  hn::BitCast(kTimes, hn::InterleaveUpper(kBytes, low, high)))};
}

std::uint32_t reached(unsigned first, const IssueTimes::Table& table, std::int16_t time) {
  const auto now = hn::Set(kTimes, time);
  const auto [older, younger] = from(first, table);
  const auto waits =
      hn::ConcatEven(kBytes, hn::BitCast(kBytes, hn::VecFromMask(kTimes, now < younger)),
                     hn::BitCast(kBytes, hn::VecFromMask(kTimes, now < older)));
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kBytes, hn::MaskFromVec(waits), reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<std::uint32_t>(bits ^ 0xffff) << first;
}

HWY_INLINE std::int16_t least(Sixteen due) {
  auto times = hn::Min(due.older, due.younger);
  // The lowest lane gathers them.
  times = hn::Min(times, hn::ShiftRightLanes<4>(kTimes, times));
  times = hn::Min(times, hn::ShiftRightLanes<2>(kTimes, times));
  return hn::GetLane(hn::Min(times, hn::ShiftRightLanes<1>(kTimes, times)));
}

/// Has the latest time in the middle, so that a load from the right place has it in one lane.
constexpr auto kOneNever = [] {
  std::array<std::int16_t, std::size_t{2} * IssueTimes::kMostWarps> times{};
  times[IssueTimes::kMostWarps] = INT16_MAX;
  return times;
}();

HWY_INLINE Sixteen after(unsigned first, const IssueTimes::Table& table, unsigned rank, Pipe pipe,
                         std::int16_t free) {
  const auto [older, younger] = from(first, table);
  const auto shares = hn::VecFromMask(kBytes, hn::Load(kBytes, &table.pipes[first]) ==
                                                  hn::Set(kBytes, static_cast<std::uint8_t>(pipe)));
  const std::int16_t* gone = &kOneNever[IssueTimes::kMostWarps - rank + first];
  const auto held = [&](auto bytes) {
    return hn::And(hn::BitCast(kTimes, bytes), hn::Set(kTimes, free));
  };
  return {hn::Max(hn::Max(older, hn::LoadU(kTimes, gone)),
                  held(hn::InterleaveLower(kBytes, shares, shares))),
          hn::Max(hn::Max(younger, hn::LoadU(kTimes, gone + 8)),
                  held(hn::InterleaveUpper(kBytes, shares, shares)))};
}

}  // namespace
}  // namespace weft::due_times
HWY_AFTER_NAMESPACE();

namespace weft {

void IssueTimes::remove(unsigned rank) {
  std::copy(table_.ready.begin() + rank + 1, table_.ready.end(), table_.ready.begin() + rank);
  std::copy(table_.pipes.begin() + rank + 1, table_.pipes.end(), table_.pipes.begin() + rank);
  table_.ready.back() = kNever;
}

std::uint32_t IssueTimes::due_by(Cycles cycle, std::size_t warps) const {
  const std::int16_t time = shorten(cycle);
  return due_times::reached(0, table_, time) |
         (warps > kAtOnce ? due_times::reached(kAtOnce, table_, time) : 0);
}

Cycles IssueTimes::soonest(std::size_t warps) const {
  const auto least = [&](unsigned first) {
    return due_times::least(due_times::from(first, table_));
  };
  return lengthen(warps > kAtOnce ? std::min(least(0), least(kAtOnce)) : least(0));
}

Cycles IssueTimes::soonest_after(unsigned rank, Pipe pipe, Cycles free, std::size_t warps) const {
  const auto least = [&](unsigned first) {
    return due_times::least(due_times::after(first, table_, rank, pipe, shorten(free)));
  };
  return lengthen(warps > kAtOnce ? std::min(least(0), least(kAtOnce)) : least(0));
}

}  // namespace weft
