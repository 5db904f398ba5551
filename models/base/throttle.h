#pragma once

#include <algorithm>
#include <cmath>

#include "sim/core/units.h"

namespace weft {

/// A pipelined resource with a rate, modelled by the moment at which it is next free.
///
/// A use delays those behind it but not itself, so an idle resource adds nothing to a latency.
class Throttle {
 public:
  /// The cost may be a fraction of a cycle. It is rounded up: the rate is never exceeded.
  explicit Throttle(double cycles_per_item)
      : cost_(static_cast<std::int64_t>(std::ceil(std::ldexp(cycles_per_item, kFractionBits)))) {}

  /// Takes the resource for `items`, no earlier than `wanted`. Returns when that starts.
  Cycles take(Cycles wanted, unsigned items) {
    fraction_ = (wanted > free_ ? 0 : fraction_) + cost_ * items;
    const Cycles start = std::max(free_, wanted);
    free_ = start + Cycles{fraction_ >> kFractionBits};
    fraction_ &= (1 << kFractionBits) - 1;
    return start;
  }

  [[nodiscard]] Cycles next_free() const { return free_; }

 private:
  static constexpr int kFractionBits = 14;

  std::int64_t cost_;
  Cycles free_;
  /// Of a cycle, beyond `free_`. In one number with it, a long run's cycles would overflow.
  std::int64_t fraction_ = 0;
};

}  // namespace weft
