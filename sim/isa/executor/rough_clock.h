#pragma once

#include <algorithm>

#include "sim/isa/instruction.h"

namespace weft::isa {

/// A rough time, by which a machine without timing decides whose turn it is. A beat is what one
/// instruction takes, some four cycles.
using Beats = std::uint64_t;

/// A warp's time in beats. It falls behind the others while it waits for a global load.
class RoughClock {
 public:
  /// Until the data of such a load are there.
  static constexpr Beats kLoad = 128;

  Beats time = 0;

  /// A bit for each scoreboard that a load holds.
  [[nodiscard]] unsigned loading() const { return loading_; }
  void start_load(const Instruction& load) {
    if (const unsigned scoreboard = load.control.write_scoreboard; scoreboard != kNoScoreboard) {
      loading_ |= 1U << scoreboard;
      arrivals_[scoreboard] = time + kLoad;
    }
  }
  void wait_for(unsigned scoreboards) {
    if (const unsigned awaited = scoreboards & loading_; awaited != 0) [[unlikely]] {
      for_each_bit(awaited, [&](unsigned one) { time = std::max(time, arrivals_[one]); });
      loading_ ^= awaited;
    }
  }

 private:
  unsigned loading_ = 0;
  std::array<Beats, kNoScoreboard> arrivals_{};
};

}  // namespace weft::isa
