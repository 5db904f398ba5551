#include "models/gpu/warp_scheduler.h"

namespace weft {
namespace {

class GreedyThenYoungest final : public WarpScheduler {
 public:
  [[nodiscard]] bool is_greedy() const override { return true; }

  unsigned pick(const WarpView& warps) override {
    unsigned rank = warps.size() - 1;
    while (!warps.is_ready(rank)) {
      --rank;
    }
    return rank;
  }
};

const PolicyRegistration<GreedyThenYoungest> kGreedyThenYoungest{
    "greedy-then-youngest", "Keeps to one warp until it stalls or yields, then takes the youngest"};

}  // namespace
}  // namespace weft
