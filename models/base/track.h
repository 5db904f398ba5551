#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/runtime/activity.h"

namespace weft {

/// Where a component notes what it was busy with, for the timeline.
class Track {
 public:
  /// A track that keeps nothing.
  Track() = default;
  /// `spans` may be null as well.
  Track(std::vector<Span>* spans, std::string group, std::string name)
      : spans_(spans), group_(std::move(group)), name_(std::move(name)) {}

  void add(std::string_view what, Interval when) {
    if (spans_ != nullptr) {
      last_ = spans_->size();
      spans_->push_back({group_, name_, std::string(what), when});
    }
  }

  /// Lengthens the last span by as much instead, if that ended less than `gap` before. So the spans
  /// add up to the busy time, and nothing shows more than `gap` early.
  void extend(std::string_view what, Interval when, Time gap) {
    const bool has_last = spans_ != nullptr && last_ < spans_->size() &&
                          (*spans_)[last_].track == name_ && (*spans_)[last_].group == group_;
    if (has_last && when.start < (*spans_)[last_].when.end + gap) {
      (*spans_)[last_].when.end += when.length();
    } else {
      add(what, when);
    }
  }

 private:
  std::vector<Span>* spans_ = nullptr;
  std::string group_;
  std::string name_;
  std::size_t last_ = 0;
};

}  // namespace weft
