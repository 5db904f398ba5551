#pragma once

#include <map>

#include "sim/memory/range_map.h"

namespace weft {

/// The memory of each GPU that stands behind the addresses of the multicast window.
class MulticastTable {
 public:
  /// Without a target, that GPU's is taken away.
  void bind(const Allocation& range, GpuId gpu, std::optional<Address> target) {
    shifts_.change(range, [&](Shifts& shifts) {
      shifts.erase(gpu);
      if (target) {
        shifts.emplace(gpu, *target - range.start);
      }
    });
  }

  /// Calls `visit` with each of the addresses, in the order of the GPUs.
  template <class Visit>
  void for_each_target(Address address, Visit visit) const {
    for (const auto& [gpu, shift] : shifts_.at(address)) {
      visit(address + shift);
    }
  }

 private:
  using Shifts = std::map<GpuId, Bytes>;

  RangeMap<Shifts> shifts_;
};

}  // namespace weft
