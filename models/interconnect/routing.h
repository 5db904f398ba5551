// The policy that picks the way through the fabric.
#pragma once

#include <span>

#include "sim/core/policy.h"
#include "sim/core/units.h"

namespace weft {

struct LinkView {
  Bandwidth rate;
  Time latency;
};

/// A node from which several links lead equally well to a destination. Nodes are numbered: the GPUs
/// first, then the host, then the switches.
struct ForkView {
  std::size_t node;
  std::size_t destination;
  std::span<const std::size_t> neighbours;  ///< Where those links lead, as they were listed.
};

/// One for each topology, asked before time starts.
///
/// Each node sends everything for one destination the same way, along a path of least cost. So no
/// policy can make a loop, or let accesses to one address overtake each other.
class Routing : public Policy {
 public:
  static constexpr std::string_view kKind = "routing";
  static constexpr std::string_view kDefault = "fewest-hops";

  /// At least 1, in any unit.
  [[nodiscard]] virtual std::uint32_t cost_of(const LinkView& /*link*/) const { return 1; }
  /// A position in `fork.neighbours`.
  virtual std::size_t choose(const ForkView& /*fork*/) { return 0; }
};

}  // namespace weft
