// How well a run used each GPU: rates against their peaks, sectors, occupancy and stalls.
#pragma once

#include "sim/report/activity.h"

namespace weft {

/// In bytes a second.
struct RateAndPeak {
  double rate = 0;
  double peak = 0;
};

/// The copies of one direction, for as long as any of them ran.
struct TransferUse {
  std::string direction;  ///< "up", "down", or "to peers".
  RateAndPeak speed;      ///< The peak is the link's, before packet overhead.
};

struct StallShare {
  std::string reason;  ///< As in the `stall.` counters, or "issuing".
  double share = 0;    ///< Of the cycles of all resident warps.
};

/// What the kernels did, for as long as any of them ran.
struct KernelProfile {
  double requested_rate = 0;  ///< Bytes a second that threads loaded and stored.
  RateAndPeak dram;
  double used_sectors = 0;     ///< The bytes that threads asked for, as sectors.
  double touched_sectors = 0;  ///< Summed over instructions: more than are used, if uncoalesced.
  double fetched_sectors = 0;  ///< From the L2, or written through to it.
  double occupancy = 0;        ///< Resident warps, as a share of the most that there can be.
  std::vector<StallShare> stalls;  ///< Largest first.
};

struct GpuProfile {
  double utilisation = 0;  ///< The share of the run in which a kernel ran.
  std::vector<TransferUse> transfers;
  std::optional<KernelProfile> kernels;
};

/// Both directions of each of the GPU's own links, slowest first. The first is taken to be its way
/// to the host, and the last its way to peers.
std::vector<LinkRecord> links_of(const Activity& activity, GpuId gpu);

/// The activity must come from the timing model.
GpuProfile profile_of(const Activity& activity, GpuId gpu);

/// Labelled lines about the GPU that computed longest.
std::vector<std::pair<std::string, std::string>> profile_lines(const Activity& activity);

}  // namespace weft
