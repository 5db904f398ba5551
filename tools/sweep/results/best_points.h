// Which of a sweep's points did best.
#pragma once

#include <algorithm>

#include "tools/sweep/results/results.h"

namespace weft::sweep {

struct BestPoints {
  std::string metric;
  std::string merit;              ///< Such as "lowest time_s".
  std::vector<std::size_t> rows;  ///< Several, if they tie.

  [[nodiscard]] bool has(std::size_t row) const { return std::ranges::binary_search(rows, row); }
};

/// Among the points that are ok. None if neither more nor less of the metric is better, or if it
/// does not tell the points apart.
std::optional<BestPoints> best_points(const Results& results, const std::string& metric);

/// By the first plotted metric that has a best, or else by the rate of work, or else by time.
std::optional<BestPoints> best_points(const Results& results);

}  // namespace weft::sweep
