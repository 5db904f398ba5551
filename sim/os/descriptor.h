#pragma once

#include <unistd.h>

#include <utility>

namespace weft {

/// An open file, socket or the like, which closes with this object.
class Descriptor {
 public:
  Descriptor() = default;
  /// A negative number, as from a call that has failed, is none.
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (is_open()) {
      ::close(number_);
    }
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  /// Somebody else will close it.
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

}  // namespace weft
