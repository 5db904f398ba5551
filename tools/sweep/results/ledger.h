#pragma once

#include "tools/sweep/points/executor.h"
#include "tools/sweep/results/sweep_folder.h"

namespace weft::sweep {

/// Keeps the results in step with the folder, and knows which points are still to run.
class Ledger {
 public:
  /// Takes in what earlier sweeps have finished. Failed and timed-out points count as finished,
  /// unless `retries` is set or the timeout has grown. None does if a file that it loaded has
  /// changed. Both references must outlive it.
  Ledger(Results& results, const SweepFolder& folder, bool retries);

  /// Equal points are there only once.
  [[nodiscard]] const std::vector<PendingPoint>& pending() const { return pending_; }
  /// Enters the outcome of one of those, and returns the number of its first row.
  std::size_t enter(std::size_t pending, const PointOutcome& outcome);

 private:
  /// False if its result cannot be read.
  bool fill(Row& row, const PointOutcome& outcome) const;

  Results& results_;
  const SweepFolder& folder_;
  std::vector<std::string> patterns_;
  std::vector<PendingPoint> pending_;
  std::vector<std::vector<std::size_t>> rows_of_pending_;
};

}  // namespace weft::sweep
