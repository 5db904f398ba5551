#pragma once

#include "models/critical_path/gauge.h"

namespace weft {

/// A kernel, a copy or a migration that is under way. Much goes on inside it at once, so its time
/// is not traced, but divided by what the gauges say: the busiest resource gets the time for which
/// it was in use, and the rest is latency.
class Stint {
 public:
  /// A resource that was in use for less than the share `saturation` of the time gets none of it.
  /// `suspects` must outlive the stint.
  Stint(Moment start, std::string name, const Suspects& suspects, double saturation);

  struct Division {
    Time paging;
    Time busy;
    const Gauge* busiest = nullptr;
  };

  [[nodiscard]] Division divide(Time now) const;
  /// Logs its time so far.
  Moment log(const Division& division, Time now, StepLog& steps) const;

  [[nodiscard]] Moment start() const { return start_; }
  /// Lets the path go through this moment instead of the stint's beginning.
  void follow(Moment cause) { start_ = later_of(start_, cause); }

 private:
  Moment start_;
  std::string name_;
  const Suspects& suspects_;
  double saturation_;
  // The gauges' readings when it began.
  std::vector<Time> parts_;
  std::vector<Time> paths_;
  std::uint64_t path_uses_;
  Time paging_;
};

}  // namespace weft
