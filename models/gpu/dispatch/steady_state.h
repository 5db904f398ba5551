#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string_view>

#include "sim/core/units.h"

namespace weft {

/// What a GPU has done for a kernel: up to a moment, or between two.
struct WorkTotals {
  Cycles cycles;
  std::uint64_t blocks = 0;        ///< That have ended.
  std::uint64_t instructions = 0;  ///< Of those blocks.
  std::map<std::string_view, double> counters;

  /// Of all blocks, so that it does not matter how far the resident ones have come.
  [[nodiscard]] double issued() const { return counters.at("sm.warp_instructions"); }
  [[nodiscard]] WorkTotals since(const WorkTotals& earlier) const;
};

/// Finds a stretch of a kernel's waves that the waves after it can be expected to resemble.
///
/// The first waves are no guide. They find data that a copy has just left in the L2, and their own
/// writes stay there. So the stretch starts once the L2 has settled, and its two halves must agree.
class SteadyState {
 public:
  struct Gpu {
    unsigned sms = 1;
    Bytes l2_size;
    double dram_bytes_per_cycle = 1;
  };

  explicit SteadyState(const Gpu& gpu) : gpu_(gpu) {}

  /// Takes the totals at the start of a wave, and of each that follows. Returns the stretch.
  std::optional<WorkTotals> add(WorkTotals totals);
  void start_over() {
    origin_.reset();
    marks_.clear();
  }

 private:
  [[nodiscard]] bool has_settled(const WorkTotals& work) const;

  Gpu gpu_;
  std::optional<WorkTotals> origin_;
  std::deque<WorkTotals> marks_;  ///< The latest, since the L2 has settled.
};

}  // namespace weft
