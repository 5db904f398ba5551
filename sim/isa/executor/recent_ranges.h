#pragma once

#include <array>

#include "sim/isa/executor/memory_view.h"

namespace weft::isa {

/// The last few ranges of addresses that were found in a view, until that loses any memory.
template <class Range>
class RecentRanges {
 public:
  explicit RecentRanges(const MemoryView& view) : view_(view), losses_(view.losses()) {}

  [[nodiscard]] const MemoryView& view() const { return view_; }

  /// Null if none holds the address.
  const Range* find(std::uint64_t address) {
    if (losses_ != view_.losses()) [[unlikely]] {
      losses_ = view_.losses();
      ranges_ = {};
    }
    for (const Range& range : ranges_) {
      if (range.holds(address)) {
        return &range;
      }
    }
    return nullptr;
  }
  /// In place of the oldest.
  const Range& add(const Range& range) { return ranges_[added_++ % ranges_.size()] = range; }

 private:
  const MemoryView& view_;
  std::uint64_t losses_;
  std::array<Range, 4> ranges_{};
  unsigned added_ = 0;
};

}  // namespace weft::isa
