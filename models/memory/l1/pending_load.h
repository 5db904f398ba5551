#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>

#include "models/memory/l1/access_reporter.h"
#include "sim/isa/warp/access_forms.h"

namespace weft {

/// A load instruction whose bytes are still on their way. A GPU has tens of thousands of them, so
/// it keeps no more of its access than it needs then.
struct alignas(kHostLineBytes) PendingLoad {
  // For the host's cache: how much of it, and of what waits for it, its arrival needs.
  static constexpr std::size_t kHotBytes = 3 * kHostLineBytes;
  static constexpr std::size_t kOwnersHotBytes = 6 * kHostLineBytes;

  isa::LoadTarget target;
  isa::LineOffsets offsets{};
  unsigned fills_awaited = 0;
  const void* owner = nullptr;
  const AccessReporter* reporter = nullptr;  ///< Set for a weak load that is observed.
  AccessSite site{};                         ///< Likewise.

  void begin(const isa::MemoryAccess& access) {
    target = access.target();
    reporter = nullptr;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      offsets[lane] = static_cast<std::uint8_t>(access.addresses[lane] % kLineBytes);
    }
  }

  void deliver(isa::LaneMask lanes, Address line, const LineData& bytes,
               const char* answered_by) const {
    constexpr int kFewestForVectors = 4;
    if (target.data != nullptr && target.bytes >= 4 && std::popcount(lanes) >= kFewestForVectors) {
      isa::access_forms().load_from_line(target, lanes, offsets, bytes.data());
    } else if (target.data != nullptr) {
      target.load(lanes, [&](unsigned lane) { return &bytes[offsets[lane]]; });
    }
    if (reporter != nullptr) [[unlikely]] {
      reporter->note_delivery(*this, lanes, line, bytes, answered_by);
    }
  }

  /// Gives each lane what its atomic has found.
  void deliver(const AtomicBatch& batch) const {
    for (std::size_t i = 0; target.data != nullptr && i < batch.items.size(); ++i) {
      target.return_old(batch.items[i].lane, batch.items[i].old);
    }
  }
};

/// Told when the last of a load's bytes have arrived.
using LoadArrived = std::function<void(PendingLoad&)>;

/// The loads that wait for one request, oldest first. The list lies apart from the request, which
/// has left the host's cache by the time that most loads join it.
struct alignas(kHostLineBytes) Fill {
  struct Waiter {
    PendingLoad* load;
    isa::LaneMask lanes;
  };

  void add(PendingLoad& load, isa::LaneMask lanes) {
    waiters.push_back({&load, lanes});
    ++load.fills_awaited;
  }

  boost::container::small_vector<Waiter, 2> waiters;  ///< Most then take one line.
  std::uint32_t number = 0;  ///< By which its cache knows it, once it has one.
};

}  // namespace weft
