#pragma once

#include <algorithm>

#include "sim/runtime/activity.h"

namespace weft {

/// Something that carries one transfer at a time, first come, first served.
class SerialResource {
 public:
  /// Which of its busy time counts.
  enum class Use : std::uint8_t {
    Any,
    /// Only where it had been busy without a gap for longer than its latency. With many gaps, its
    /// users are waiting for their answers, and would gain little from a higher rate.
    Sustained
  };

  explicit SerialResource(Time latency) : latency_(latency) {}

  Interval take(Time ready, Time duration) {
    unbroken_since_ = ready > free_ ? ready : unbroken_since_;
    const Time start = std::max(ready, free_);
    free_ = start + duration;
    busy_ += duration;
    sustained_ += std::clamp(free_ - unbroken_since_ - latency_, Time{}, duration);
    return {start, free_};
  }

  /// What it has yet to carry.
  [[nodiscard]] Time backlog(Time now) const { return std::max(free_ - now, Time{}); }
  [[nodiscard]] Time busy_so_far(Use use, Time now) const {
    return std::max((use == Use::Any ? busy_ : sustained_) - backlog(now), Time{});
  }

 private:
  Time latency_;
  Time free_;
  Time unbroken_since_;
  Time busy_;
  Time sustained_;
};

}  // namespace weft
