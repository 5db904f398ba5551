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
    const std::int64_t start = std::max(free_, wanted.count() << kFractionBits);
    free_ = start + cost_ * items;
    return Cycles{start >> kFractionBits};
  }

  [[nodiscard]] Cycles next_free() const { return Cycles{free_ >> kFractionBits}; }

 private:
  static constexpr int kFractionBits = 14;

  std::int64_t cost_;
  std::int64_t free_ = 0;
};

}  // namespace weft
