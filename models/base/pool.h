#pragma once

#include <deque>
#include <vector>

namespace weft {

/// Objects that are reused instead of freed, so that a steady state allocates nothing.
/// An object comes back as it was left, with its buffers: the taker sets what it needs.
template <class T>
class Pool {
 public:
  T& take() {
    if (spare_.empty()) {
      return all_.emplace_back();
    }
    T& object = *spare_.back();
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
  std::deque<T> all_;
  std::vector<T*> spare_;
};

}  // namespace weft
