#pragma once

#include <string>
#include <string_view>

#include "sim/observe/observers.h"

namespace weft {

/// Where a component tells observers what it was busy with.
class Track {
 public:
  /// A track that nobody watches.
  Track() = default;
  Track(const Observers& observers, std::string group, std::string name)
      : observers_(&observers), group_(std::move(group)), name_(std::move(name)) {}

  void add(std::string_view what, Interval when) const {
    if (observers_->want(Observer::Event::Spans)) {
      observers_->tell(Span{group_, name_, std::string(what), when});
    }
  }

 private:
  const Observers* observers_ = &Observers::none();
  std::string group_;
  std::string name_;
};

}  // namespace weft
