#pragma once

#include <vector>

#include "models/memory/request.h"
#include "models/memory/stale_reads.h"
#include "sim/isa/warp/memory_access.h"

namespace weft {

/// A load instruction whose bytes are still on their way. A GPU has tens of thousands of them, so
/// it keeps no more of its access than it needs then.
struct alignas(kHostLineBytes) PendingLoad {
  isa::LoadTarget target;
  std::array<std::uint8_t, isa::kWarpSize> offsets{};  ///< Of each lane's bytes in their line.
  unsigned fills_awaited = 0;
  AccessSite site{};  ///< Set for a weak global load in a run that is diagnosed.

  void begin(const isa::MemoryAccess& access) {
    target = access.target();
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      offsets[lane] = static_cast<std::uint8_t>(access.addresses[lane] % kLineBytes);
    }
  }
};

/// The loads that wait for one request, oldest first. The list lies apart from the request, which
/// has left the host's cache by the time that most loads join it.
struct Fill {
  struct Waiter {
    PendingLoad* load;
    isa::LaneMask lanes;
  };

  void add(PendingLoad& load, isa::LaneMask lanes) {
    waiters.push_back({&load, lanes});
    ++load.fills_awaited;
  }

  std::vector<Waiter> waiters;
};

}  // namespace weft
