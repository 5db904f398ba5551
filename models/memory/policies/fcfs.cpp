#include "models/memory/dram_scheduler.h"

namespace weft {
namespace {

class FirstComeFirstServed final : public DramScheduler {
 public:
  [[nodiscard]] std::size_t pick(const DramView& /*channel*/) const override { return 0; }
};

const PolicyRegistration<FirstComeFirstServed> kFcfs{
    "fcfs", "In order of arrival, so that a busy bank holds up all others"};

}  // namespace
}  // namespace weft
