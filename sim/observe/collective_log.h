#pragma once

#include <map>
#include <vector>

#include "sim/runtime/call.h"

namespace weft {

/// Reads from a machine's calls which of its launches are collectives.
class CollectiveLog {
 public:
  void take(const Call& call);
  /// Those since BeginRun, in their order. A kernel that serves several collectives comes for each.
  [[nodiscard]] std::vector<CollectiveLaunch> launches() const;

 private:
  std::multimap<CollectiveTag, Collective> notes_;
  std::vector<std::pair<std::uint64_t, CollectiveTag>> tagged_;
  std::uint64_t launches_ = 0;
};

}  // namespace weft
