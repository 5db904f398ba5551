#pragma once

#include <cstdint>
#include <deque>

namespace weft {

/// Numbers stores as they are sent, and knows up to where all have taken effect.
class StoreOrder {
 public:
  std::uint64_t start() {
    is_done_.push_back(false);
    return sent() - 1;
  }

  void finish(std::uint64_t number) {
    is_done_[number - done_] = true;
    for (; !is_done_.empty() && is_done_.front(); ++done_) {
      is_done_.pop_front();
    }
  }

  [[nodiscard]] std::uint64_t sent() const { return done_ + is_done_.size(); }
  /// All below this number have taken effect.
  [[nodiscard]] std::uint64_t done() const { return done_; }

 private:
  std::deque<bool> is_done_;
  std::uint64_t done_ = 0;
};

}  // namespace weft
