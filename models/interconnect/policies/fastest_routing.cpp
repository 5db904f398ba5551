#include "models/interconnect/routing.h"

namespace weft {
namespace {

class FastestRouting final : public Routing {
 public:
  /// In tenths of a nanosecond, or as much as fits.
  [[nodiscard]] std::uint32_t cost_of(const LinkView& link) const override {
    const double steps = (link.latency + 4_KiB / link.rate) / 100_ps;
    return steps < 4e9 ? 1 + static_cast<std::uint32_t>(steps) : ~std::uint32_t{0};
  }
};

const PolicyRegistration<FastestRouting> kFastestRouting{
    "fastest", "The path whose idle links carry 4 KiB soonest, be it longer"};

}  // namespace
}  // namespace weft
