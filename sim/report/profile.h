// How well a run used each GPU: rates against their peaks, sectors, occupancy and stalls.
#pragma once

#include "sim/runtime/activity.h"

namespace weft {

/// In bytes a second, unless it says otherwise.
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
  RateAndPeak l2;
  RateAndPeak instructions;           ///< Warp instructions a second.
  std::optional<double> l1_hit_rate;  ///< Of the sectors that were read, if any were.
  std::optional<double> l2_hit_rate;  ///< Likewise, with those that copies read.
  double used_sectors = 0;            ///< The bytes that threads asked for, as sectors.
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

/// The GPU that computed longest. The activity must come from the timing model.
GpuId busiest_gpu(const Activity& activity);

/// What a StallShare's reason means, in the words of its counter.
std::string_view meaning_of_stall(std::string_view reason);

/// Labelled lines about that GPU.
std::vector<std::pair<std::string, std::string>> profile_lines(const Activity& activity);

}  // namespace weft
