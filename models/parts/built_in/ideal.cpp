// For limit studies: what could the best L2, or the best DRAM, gain?
#include "models/parts/memory_part.h"

namespace weft {
namespace {

class Ideal final : public MemoryPart {
 public:
  static constexpr unsigned kFits = positions(Position::L2, Position::Dram);

  void on_request(MemoryRequest& request) override { send_up(request); }
};

const PartRegistration<Ideal> kIdeal{"ideal", "An L2 or a DRAM that always hits, at any rate"};

}  // namespace
}  // namespace weft
