#pragma once

#include "models/memory/l2/l2_params.h"
#include "models/memory/request.h"

namespace weft {

/// The part of an L2 that keeps copies of other GPUs' and the host's lines. Real cards have none.
///
/// Nothing keeps a copy fresh. A read takes one only if it was fetched after the reader's L1 was
/// last invalidated, so the fences and kernel starts that cure the L1 cure this cache too.
class RemoteCache {
 public:
  /// Names the copy that a reply may fill, unless that has been dropped meanwhile.
  struct Claim {
    CacheTags::Slot slot;
    std::uint64_t generation;
  };

  /// What its replies say of who answered them.
  static constexpr const char* kLabel = "l2.remote_size";

  /// `owner` reports its policy's counters.
  RemoteCache(const L2Params& l2, CounterOwner& owner);

  /// Serves a weak read if it can. Any write, atomic or strong read drops the line's copy.
  bool serve(MemoryRequest& request);

  /// For a request that `serve` has not served.
  std::optional<Claim> claim(const MemoryRequest& request, Cycles cycle);
  void fill(const Claim& claim, const MemoryRequest& reply);

 private:
  struct Line {
    SectorMask valid = 0;
    Cycles fetched;  ///< When its oldest sector was asked for.
    std::uint64_t generation = 0;
    LineData data{};
  };

  unsigned sets_;
  unsigned ways_;
  CacheTags tags_;
  std::vector<Line> lines_;
  std::uint64_t generations_ = 0;
};

}  // namespace weft
