#pragma once

#include <functional>

#include "sim/core/counter.h"
#include "sim/runtime/activity.h"

namespace weft {

/// What results need to know of one instance of an added part.
class PartMeter : public CounterOwner {
 public:
  /// `label` is its section and name, as in `l1_to_crossbar.next-line`.
  PartMeter(std::string label, bool keeps_spans)
      : label_(std::move(label)), keeps_spans_(keeps_spans) {}

  [[nodiscard]] const std::string& label() const { return label_; }

  void note_busy(Time duration) { busy_.add(duration); }
  [[nodiscard]] const Counter& busy() const { return busy_; }

  /// The part deals with a message. Starts must not go back.
  void note_work(Interval when) {
    if (!keeps_spans_) {
      return;
    }
    if (!work_.empty() && when.start < work_.back().end + kShortestGap) {
      work_.back().end = std::max(work_.back().end, when.end);
    } else {
      work_.push_back(when);
    }
  }
  [[nodiscard]] const std::vector<Interval>& work() const { return work_; }
  void forget_work() { work_.clear(); }

  /// How many requests the part has neither answered nor passed on.
  std::function<std::size_t()> held = [] { return 0; };

  /// The timeline leaves out shorter ones.
  static constexpr Time kShortestGap = 500_ns;

 private:
  std::string label_;
  bool keeps_spans_;
  std::vector<Interval> work_;
  Counter busy_{*this, "busy", "ps", "For which the part was occupied"};
};

}  // namespace weft
