#pragma once

#include <cstdint>
#include <optional>

namespace weft {

/// Extra delays that depend only on a seed, a path and the time, so that a run can be repeated.
///
/// A path's delay drifts between random values, never faster than time passes. So each path keeps
/// its order, as the hardware's do, while different paths overtake each other.
class Jitter {
 public:
  /// Without a seed there is no delay.
  explicit Jitter(std::optional<std::uint64_t> seed = {}) : seed_(seed) {}

  /// The jitter of one of this one's parts.
  [[nodiscard]] Jitter of(std::uint64_t part) const {
    return seed_ ? Jitter{mix(mix(*seed_) + part)} : *this;
  }

  /// From zero to `most`, for what enters the path at `entry`.
  template <class When>
  [[nodiscard]] When delay(When entry, When most) const {
    if (!seed_ || most == When{}) {
      return {};
    }
    const auto value_at = [&](std::int64_t knot) {
      return static_cast<double>(mix(*seed_ + static_cast<std::uint64_t>(knot)) >> 32) * 0x1p-32;
    };
    const std::int64_t knot = entry.count() / most.count();
    const auto since = static_cast<double>(entry.count() % most.count());
    const auto until = static_cast<double>(most.count()) - since;
    return When{static_cast<std::int64_t>(value_at(knot) * until + value_at(knot + 1) * since)};
  }

 private:
  // SplitMix64's step.
  static std::uint64_t mix(std::uint64_t value) {
    value += 0x9e37'79b9'7f4a'7c15;
    value = (value ^ value >> 30) * 0xbf58'476d'1ce4'e5b9;
    value = (value ^ value >> 27) * 0x94d0'49bb'1331'11eb;
    return value ^ value >> 31;
  }

  std::optional<std::uint64_t> seed_;
};

}  // namespace weft
