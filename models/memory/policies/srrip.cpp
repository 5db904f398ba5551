#include <algorithm>

#include "models/memory/replacement.h"

namespace weft {
namespace {

/// Static re-reference interval prediction, with two bits a line for how far off its next use is.
class Srrip final : public Replacement {
 public:
  void reset(unsigned sets, unsigned ways) override { distances_.resize(Slot{sets} * ways); }
  void note_hit(Slot slot) override { distances_[slot] = 0; }
  void note_fill(Slot slot, std::uint64_t /*line*/) override { distances_[slot] = kFarthest - 1; }

  Slot victim(Slot first, unsigned ways) override {
    std::uint8_t* set = &distances_[first];
    const std::uint8_t* farthest = std::max_element(set, set + ways);
    const auto ageing = static_cast<std::uint8_t>(kFarthest - *farthest);
    std::for_each(set, set + ways, [ageing](std::uint8_t& distance) { distance += ageing; });
    return first + static_cast<Slot>(farthest - set);
  }

 private:
  static constexpr std::uint8_t kFarthest = 3;

  std::vector<std::uint8_t> distances_;
};

const PolicyRegistration<Srrip> kSrrip{
    "srrip", "A line that has had no hit goes first, so a scan spares the working set"};

}  // namespace
}  // namespace weft
