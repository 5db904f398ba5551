#include <algorithm>

#include "models/memory/replacement.h"

namespace weft {
namespace {

class LeastRecentlyUsed final : public Replacement {
 public:
  void reset(unsigned sets, unsigned ways) override { last_used_.resize(Slot{sets} * ways); }
  void note_hit(Slot slot) override { last_used_[slot] = ++uses_; }
  void note_fill(Slot slot, std::uint64_t /*line*/) override { note_hit(slot); }

  Slot victim(Slot first, unsigned ways) override {
    const std::uint64_t* set = &last_used_[first];
    return first + static_cast<Slot>(std::min_element(set, set + ways) - set);
  }

 private:
  std::uint64_t uses_ = 0;
  std::vector<std::uint64_t> last_used_;
};

const PolicyRegistration<LeastRecentlyUsed> kLru{"lru", "The line that was used longest ago"};

}  // namespace
}  // namespace weft
