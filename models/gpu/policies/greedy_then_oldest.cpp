#include "models/gpu/warp_scheduler.h"

namespace weft {
namespace {

class GreedyThenOldest final : public WarpScheduler {
 public:
  [[nodiscard]] bool is_greedy() const override { return true; }
  unsigned pick(const WarpView& warps) override { return warps.oldest_ready(); }
};

const PolicyRegistration<GreedyThenOldest> kGreedyThenOldest{
    "greedy-then-oldest", "Keeps to one warp until it stalls or yields, then takes the oldest"};

}  // namespace
}  // namespace weft
