#include "sim/core/units.h"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

__extension__ using Wide = __int128;

/// What would not fit comes never, rather than in the past.
Time time_within_range(Wide picoseconds) {
  return Time{static_cast<std::int64_t>(std::min<Wide>(picoseconds, Time::never().count()))};
}

}  // namespace

Time from_seconds(double value) {
  return Time{std::llround(value * static_cast<double>(kPicosecondsPerSecond))};
}

Time operator/(Bytes size, Bandwidth rate) {
  return time_within_range(
      divide_up<Wide>(Wide{size.count()} * kPicosecondsPerSecond, rate.count()));
}

Time Clock::time_of(Cycles cycle) const {
  return time_within_range(Wide{cycle.count()} * kPicosecondsPerSecond / frequency_.count());
}

Cycles Clock::cycle_at(Time time) const {
  return Cycles{static_cast<std::int64_t>(
      divide_up<Wide>(Wide{time.count()} * frequency_.count(), kPicosecondsPerSecond))};
}

}  // namespace weft
