// A run's collectives, with the bandwidths that nccl-tests defines.
#pragma once

#include "sim/runtime/activity.h"

namespace weft {

/// Means over equal collectives.
struct CollectiveTiming {
  Time time;     ///< From the start of the last rank's kernel to the end of all.
  Time waiting;  ///< How long a rank's kernel had run by that start.
  /// Of the ranks' time from that start on, the share in which their GPUs also ran kernels that are
  /// no collectives.
  double overlap = 0;
  // In bytes a second.
  double algorithm_rate = 0;
  double bus_rate = 0;
};

/// All collectives that are equal, in whichever communicator.
struct CollectiveGroup {
  Collective collective;
  std::uint64_t count = 0;
  std::optional<CollectiveTiming> timing{};
};

/// In the order of their first launches. One counts only if all its kernels lie in the region, and
/// have ended.
std::vector<CollectiveGroup> collective_groups(const Activity& activity);

/// The share of the size that must pass a rank's links, in one direction.
double bus_factor(const Collective& collective);

/// "all-reduce".
std::string_view name_of(CollectiveKind kind);
/// "all-reduce", or "3 x all-reduce" for calls that share a kernel.
std::string operation_text(const Collective& collective);
/// "ring, LL128".
std::string algorithm_text(const Collective& collective);

/// For the summary. It has no rows if there are no collectives.
ResultTable collectives_table(const Activity& activity);

}  // namespace weft
