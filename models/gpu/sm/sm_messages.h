// What the command processor and the SMs tell each other.
#pragma once

#include <vector>

#include "models/base/account_id.h"
#include "models/gpu/warp_scheduler.h"
#include "models/queue/work.h"
#include "sim/runtime/device_info.h"

namespace weft {

/// A kernel from its launch to its end. It belongs to the command processor.
struct RunningKernel {
  // SMs read these four, which never change.
  KernelJob job;
  AccountId account;
  Cycles start;
  Bytes shared_per_sm;  ///< At full occupancy. The L1 gets the rest of their common array.

  SmResources block_need;
  std::uint64_t blocks_started = 0;
  std::uint64_t blocks_finished = 0;
  std::uint64_t warp_instructions = 0;
  std::vector<bool> has_used_sm{};
  unsigned flushes_awaited = 0;
  /// Warp instructions by pipe, with each piece of a bulk copy as one. SMs add those of each block
  /// that ends, atomically.
  std::array<std::uint64_t, kPipes> issued{};
};

/// From its start until its last block has ended. It belongs to the command processor too.
struct RunningCluster {
  // SMs read these two, which never change.
  std::uint64_t serial;
  std::vector<unsigned> sms;  ///< By rank.

  std::size_t blocks_finished = 0;

  [[nodiscard]] isa::BlockMask all() const {
    return static_cast<isa::BlockMask>(isa::first_lanes(static_cast<unsigned>(sms.size())));
  }
};

struct SmOrder {
  enum Kind : std::uint8_t {
    kFirstBlock,  ///< The kernel's first on this SM, which invalidates the L1.
    kBlock,
    kFlush,  ///< Report when all stores so far have taken effect.
    kEarlierKernelEnded,
  };

  Kind kind;
  bool is_early = false;  ///< Whether the kernel before it in its queue still runs.
  unsigned rank = 0;
  RunningKernel* kernel;
  std::uint64_t block = 0;
  RunningCluster* cluster = nullptr;
};

struct SmReport {
  enum Kind : std::uint8_t {
    kBlockFinished,
    kFlushed,
    kReleases,  ///< A block lets the next kernel of its queue start.
  };

  Kind kind;
  bool had_released = false;
  unsigned sm;
  RunningKernel* kernel;
  std::uint64_t warp_instructions = 0;
  RunningCluster* cluster = nullptr;
  Cycles block_start{};
};

}  // namespace weft
