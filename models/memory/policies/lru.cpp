#include <algorithm>

#include "models/memory/replacement.h"
#include "sim/os/lined_vector.h"

namespace weft {
namespace {

class LeastRecentlyUsed final : public Replacement {
 public:
  void reset(unsigned sets, unsigned ways) override { last_used_.resize(Slot{sets} * ways); }
  void note_hit(Slot slot) override { last_used_[slot] = ++uses_; }
  void note_fill(Slot slot, std::uint64_t /*line*/) override { note_hit(slot); }

  Slot victim(Slot first, unsigned ways) override { return likely_victim(first, ways); }

  void prefetch(Slot first, unsigned ways) const override {
    prefetch_bytes(&last_used_[first], ways * sizeof(std::uint64_t));
  }
  [[nodiscard]] Slot likely_victim(Slot first, unsigned ways) const override {
    // With the way in its low bits, the least use needs no branch, which the host would mispredict.
    constexpr unsigned kWayBits = 10;
    std::uint64_t least = ~std::uint64_t{0};
    for (unsigned way = 0; way < ways; ++way) {
      least = std::min(least, last_used_[first + way] << kWayBits | way);
    }
    return first + (least & ((1U << kWayBits) - 1));
  }

 private:
  std::uint64_t uses_ = 0;
  LinedVector<std::uint64_t> last_used_;
};

const PolicyRegistration<LeastRecentlyUsed> kLru{"lru", "The line that was used longest ago"};

}  // namespace
}  // namespace weft
