// The policy that picks the line which a cache gives up.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/core/policy.h"

namespace weft {

/// One for each L1, L2 slice and cache of remote data. A set's slots are `ways` consecutive
/// numbers. The cache fills a set's empty slots itself, in order, before it asks for a victim.
/// An L2 with `host_copies_pass` also gives up the lines of such copies first.
class Replacement : public Policy {
 public:
  static constexpr std::string_view kKind = "cache replacement";
  static constexpr std::string_view kDefault = "lru";
  using Slot = std::size_t;

  /// Comes first, and whenever the cache has been emptied, perhaps with another shape.
  virtual void reset(unsigned sets, unsigned ways) = 0;
  virtual void note_hit(Slot slot) = 0;
  /// `line` tells the line from all others in this cache.
  virtual void note_fill(Slot slot, std::uint64_t line) = 0;
  /// A slot of the full set that starts at `first`. `note_fill` follows for it.
  virtual Slot victim(Slot first, unsigned ways) = 0;

  // These two only make the simulator faster.
  /// May start to load the set's state into the host's cache.
  virtual void prefetch(Slot /*first*/, unsigned /*ways*/) const {}
  /// What `victim` would probably say now.
  [[nodiscard]] virtual Slot likely_victim(Slot first, unsigned /*ways*/) const { return first; }
};

}  // namespace weft
