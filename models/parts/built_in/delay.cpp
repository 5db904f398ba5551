// The smallest part: a latency and a rate, for asking how much a path matters.
#include "models/parts/memory_part.h"

namespace weft {
namespace {

class Delay final : public MemoryPart {
 public:
  static constexpr unsigned kFits = MemoryPart::kFits | positions(Position::L1, Position::L2);

  struct Params {
    Cycles latency{10};
    Cycles interval{0};

    void describe(Schema& schema) {
      schema.number("latency", latency, {0_cycles, 1'000'000_cycles},
                    "What the part adds to each request's way down");
      schema.number("interval", interval, {0_cycles, 1'000'000_cycles},
                    "For which each request occupies it, before that");
    }
  };

  explicit Delay(const Params& params) : params_(params) {}

  void on_request(MemoryRequest& request) override {
    send_down(request, occupy(params_.interval) + params_.latency);
  }

 private:
  Params params_;
};

const PartRegistration<Delay> kDelay{"delay", "Passes all on, later; in a cache's place, no cache"};

}  // namespace
}  // namespace weft
