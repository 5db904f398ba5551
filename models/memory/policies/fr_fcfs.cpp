#include "models/memory/dram_scheduler.h"
#include "sim/core/schema.h"

namespace weft {
namespace {

/// A request for an open row is ready at once, and one for another row of that bank is not. So hits
/// go first, and reads and writes gather into runs wherever turning the bus takes time.
class FirstReady final : public DramScheduler {
 public:
  struct Params {
    unsigned patience = 64;

    void describe(Schema& schema) {
      schema.number("patience", patience, {1, 1'000'000},
                    "Requests that may overtake the oldest one before all wait for it");
    }
  };

  explicit FirstReady(const Params& params) : params_(params) {}

  [[nodiscard]] std::size_t pick(const DramView& channel) const override {
    if (overtakes_ >= params_.patience) {
      return 0;
    }
    std::size_t best = 0;
    Cycles soonest = Cycles::never();
    for (std::size_t i = 0; i < channel.queue.size() && soonest > channel.cycle; ++i) {
      if (const Cycles start = channel.start_of(i); start < soonest) {
        soonest = start;
        best = i;
      }
    }
    return best;
  }

  void note_start(const DramView& /*channel*/, std::size_t position) override {
    overtakes_ = position == 0 ? 0 : overtakes_ + 1;
  }

 private:
  Params params_;
  unsigned overtakes_ = 0;
};

const PolicyRegistration<FirstReady> kFrFcfs{
    "fr-fcfs", "First ready: the oldest of the requests that can start soonest"};

}  // namespace
}  // namespace weft
