#pragma once

#include <algorithm>
#include <array>

#include "models/gpu/warp_scheduler.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// When a sub-core's warps are ready, by rank, and when its pipes are free. All are looked at in a
/// few vector instructions, where a loop would end at a place that the host cannot predict.
///
/// Times are 16 bits from an origin. Those too far beyond it seem nearer than they are.
class IssueTimes {
 public:
  static constexpr unsigned kAtOnce = 16;
  static constexpr unsigned kMostWarps = kMaxWarpsPerSm / kSubCores;

  struct alignas(kAtOnce) Table {
    // By pipe, in bytes, since those can be looked up for all warps at once.
    std::array<std::uint8_t, kAtOnce> free_low{};
    std::array<std::uint8_t, kAtOnce> free_high{};
    std::array<std::int16_t, kMostWarps> ready{};
    std::array<std::uint8_t, kMostWarps> pipes{};
  };

  /// Forgets all warps and pipes.
  explicit IssueTimes(Cycles origin = {}) : origin_(origin) { table_.ready.fill(kNever); }

  /// Whether `due_by` holds for this cycle. Otherwise it needs a later origin.
  [[nodiscard]] bool reaches(Cycles cycle) const { return cycle - origin_ < Cycles{kFar / 2}; }

  void set_warp(unsigned rank, Cycles ready, Pipe pipe) {
    table_.ready[rank] = shorten(ready);
    table_.pipes[rank] = static_cast<std::uint8_t>(pipe);
  }
  void set_pipe(Pipe pipe, Cycles free) {
    const auto time = static_cast<std::uint16_t>(shorten(free));
    table_.free_low[index_of(pipe)] = static_cast<std::uint8_t>(time);
    table_.free_high[index_of(pipe)] = static_cast<std::uint8_t>(time >> 8);
  }
  /// The younger ones move up.
  void remove(unsigned rank);

  // Of the first so many warps.
  /// A bit for each that is ready, and whose pipe is free.
  [[nodiscard]] std::uint32_t due_by(Cycles cycle, std::size_t warps) const;
  /// None is due before this.
  [[nodiscard]] Cycles soonest(std::size_t warps) const;
  /// The same without one warp, and with a pipe held for longer. The host could not read the table
  /// straight after such changes without waiting for its stores.
  [[nodiscard]] Cycles soonest_after(unsigned rank, Pipe pipe, Cycles free,
                                     std::size_t warps) const;

 private:
  static constexpr std::int16_t kNever = 0x7fff;
  static constexpr std::int16_t kFar = kNever - 1;
  static_assert(kPipes <= kAtOnce);

  [[nodiscard]] std::int16_t shorten(Cycles cycle) const {
    const std::int64_t distance = (cycle - origin_).count();
    if (static_cast<std::uint64_t>(distance) < std::uint64_t{kFar}) [[likely]] {
      return static_cast<std::int16_t>(distance);
    }
    return distance < 0 ? std::int16_t{0} : cycle >= Cycles::never() ? kNever : kFar;
  }

  [[nodiscard]] Cycles lengthen(std::int16_t time) const {
    return time == kNever ? Cycles::never() : origin_ + Cycles{time};
  }

  Table table_;
  Cycles origin_;
};

}  // namespace weft
