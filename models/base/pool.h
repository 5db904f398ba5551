#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "sim/os/prefetch.h"

namespace weft {

/// Objects that are reused instead of freed, so that a steady state allocates nothing.
/// An object comes back as it was left, with its buffers: the taker sets what it needs.
/// Of one that is soon to be taken, the first `HotBytes` are loaded into the host's cache.
template <class T, std::size_t HotBytes = kHostLineBytes>
class Pool {
 public:
  T& take() {
    if (spare_.empty()) {
      return all_.emplace_back();
    }
    T& object = *spare_.back();
    prefetch_bytes(spare_[spare_.size() - std::min(spare_.size(), kAhead)], HotBytes);
    spare_.pop_back();
    return object;
  }

  void give_back(T& object) { spare_.push_back(&object); }
  /// Frees the objects, unless any is in use.
  void release() {
    if (in_use() == 0) {
      *this = {};
    }
  }

  [[nodiscard]] std::size_t in_use() const { return all_.size() - spare_.size(); }

 private:
  static constexpr std::size_t kAhead = 4;

  std::deque<T> all_;
  std::vector<T*> spare_;
};

}  // namespace weft
