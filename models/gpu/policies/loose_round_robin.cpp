#include "models/gpu/warp_scheduler.h"

namespace weft {
namespace {

template <bool IsGreedy>
class LooseRoundRobin final : public WarpScheduler {
 public:
  [[nodiscard]] bool is_greedy() const override { return IsGreedy; }

  unsigned pick(const WarpView& warps) override {
    unsigned rank = warps.oldest_ready();
    while (rank < warps.size() && (warps.serial(rank) <= last_ || !warps.is_ready(rank))) {
      ++rank;
    }
    rank = rank < warps.size() ? rank : warps.oldest_ready();
    last_ = warps.serial(rank);
    return rank;
  }

 private:
  std::uint32_t last_ = 0;
};

const PolicyRegistration<LooseRoundRobin<false>> kLooseRoundRobin{
    "round-robin", "Takes the warps in turn, passing over those that are not ready"};
const PolicyRegistration<LooseRoundRobin<true>> kGreedyThenRoundRobin{
    "greedy-then-round-robin", "Keeps to one warp until it stalls or yields, then takes the next"};

}  // namespace
}  // namespace weft
