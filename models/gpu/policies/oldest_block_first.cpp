#include "models/gpu/warp_scheduler.h"

namespace weft {
namespace {

/// What an H100 does: blocks of equal work end one after another, and a block's warps together.
class OldestBlockFirst final : public WarpScheduler {
 public:
  [[nodiscard]] bool is_greedy() const override { return true; }

  unsigned pick(const WarpView& warps) override {
    const unsigned oldest = warps.oldest_ready();
    unsigned best = oldest;
    for (std::uint32_t others = warps.ready_ranks(); (others &= others - 1) != 0;) {
      const auto rank = static_cast<unsigned>(std::countr_zero(others));
      if (!warps.in_same_block(rank, oldest)) {
        break;
      }
      best = warps.last_issue(rank) < warps.last_issue(best) ? rank : best;
    }
    return best;
  }
};

const PolicyRegistration<OldestBlockFirst> kOldestBlockFirst{
    "oldest-block-first",
    "Keeps to one warp until it stalls or yields; then the oldest block's warps take turns"};

}  // namespace
}  // namespace weft
