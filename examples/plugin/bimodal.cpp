// A cache replacement policy.
#include <algorithm>

#include "models/memory/replacement.h"
#include "sim/core/schema.h"

namespace {

/// LRU, except that most new lines count as the oldest until they have had a hit. A loop over more
/// data than fits then keeps a part of it, where LRU gives up each line just before its next use.
class Bimodal final : public weft::Replacement {
 public:
  struct Params {
    unsigned period = 32;

    void describe(weft::Schema& schema) {
      schema.number("period", period, {1, 1024}, "One new line in so many counts as the youngest");
    }
  };

  explicit Bimodal(const Params& params) : params_(params) {}

  void reset(unsigned sets, unsigned ways) override { last_used_.assign(Slot{sets} * ways, 0); }
  void note_hit(Slot slot) override { last_used_[slot] = ++uses_; }
  void note_fill(Slot slot, std::uint64_t /*line*/) override {
    last_used_[slot] = ++fills_ % params_.period == 0 ? ++uses_ : 0;
  }

  Slot victim(Slot first, unsigned ways) override {
    const std::uint64_t* set = &last_used_[first];
    return first + static_cast<Slot>(std::min_element(set, set + ways) - set);
  }

 private:
  Params params_;
  std::uint64_t uses_ = 0;
  std::uint64_t fills_ = 0;
  std::vector<std::uint64_t> last_used_;
};

const weft::PolicyRegistration<Bimodal> kBimodal{
    "bimodal", "Most new lines go first, so a loop that does not fit keeps a part of its data"};

}  // namespace
