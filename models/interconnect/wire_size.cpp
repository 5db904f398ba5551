#include "models/interconnect/wire_size.h"

namespace weft {
namespace {

struct WireSize final : tlm::tlm_extension<WireSize> {
  std::optional<Leg> leg;
  Bytes size;

  [[nodiscard]] tlm_extension_base* clone() const override { return new WireSize(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const WireSize&>(other);
  }
};

}  // namespace

Bytes wire_size(Payload& payload, Leg leg) {
  auto* set = payload.get_extension<WireSize>();
  if (set != nullptr && set->leg != leg) {
    set->leg.reset();
  }
  return set != nullptr && set->leg ? set->size : data_size(payload, leg);
}

void set_wire_size(Payload& payload, Leg leg, Bytes size) {
  if (payload.get_extension<WireSize>() == nullptr) {
    payload.set_extension(new WireSize);  // The payload frees its extensions.
  }
  WireSize& set = *payload.get_extension<WireSize>();
  set.leg = leg;
  set.size = size;
}

}  // namespace weft
