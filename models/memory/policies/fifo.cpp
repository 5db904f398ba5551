#include <utility>

#include "models/memory/replacement.h"

namespace weft {
namespace {

/// A set fills in the order of its slots, so their turns go round in that order too.
class FirstInFirstOut final : public Replacement {
 public:
  void reset(unsigned sets, unsigned /*ways*/) override { turns_.assign(sets, 0); }
  void note_hit(Slot /*slot*/) override {}
  void note_fill(Slot /*slot*/, std::uint64_t /*line*/) override {}

  Slot victim(Slot first, unsigned ways) override {
    unsigned& turn = turns_[first / ways];
    return first + std::exchange(turn, (turn + 1) % ways);
  }

 private:
  std::vector<unsigned> turns_;
};

const PolicyRegistration<FirstInFirstOut> kFifo{"fifo", "The line that came longest ago"};

}  // namespace
}  // namespace weft
