#pragma once

#include <cstdint>

namespace weft {

/// Spreads numbered lines over any count of slices, channels or sets.
///
/// Each row of consecutive lines takes every place once, so a contiguous range is spread perfectly.
/// Each row is rotated by a hash of its number, so that strides are spread as well.
class Interleave {
 public:
  struct Place {
    unsigned index;
    std::uint64_t row;  ///< Numbers the lines that share the index.
  };

  explicit Interleave(unsigned count = 1) : count_(count) {}

  [[nodiscard]] Place place_of(std::uint64_t line) const {
    const std::uint64_t row = line / count_;
    std::uint64_t hash = row * 0x9e37'79b9'7f4a'7c15;
    hash = (hash ^ hash >> 29) * 0xbf58'476d'1ce4'e5b9;
    const std::uint64_t index = line % count_ + ((hash >> 32) * count_ >> 32);
    return {static_cast<unsigned>(index < count_ ? index : index - count_), row};
  }

 private:
  std::uint64_t count_;
};

}  // namespace weft
