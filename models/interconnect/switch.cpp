#include "models/interconnect/switch.h"

namespace weft {
namespace {

/// The ports by which a request has entered each switch so far. It stays with its payload.
struct WayBack final : tlm::tlm_extension<WayBack> {
  std::vector<std::size_t> ports;

  [[nodiscard]] tlm_extension_base* clone() const override { return new WayBack(*this); }
  void copy_from(const tlm_extension_base& other) override {
    ports = static_cast<const WayBack&>(other).ports;
  }

  static WayBack& of(Payload& payload) {
    if (payload.get_extension<WayBack>() == nullptr) {
      payload.set_extension(new WayBack);  // The payload frees its extensions.
    }
    return *payload.get_extension<WayBack>();
  }
};

}  // namespace

Switch::Switch(const ModuleName& name, std::size_t port_count, Time latency, Routes routes)
    : Component(name), latency_(latency), routes_(std::move(routes)) {
  for (std::size_t port = 0; port < port_count; ++port) {
    ports.emplace_back(numbered("port", port), [this, port](Payload& payload, Leg leg, Time delay) {
      const auto source = static_cast<SourceId>(port);
      if (leg == Leg::Request) {
        WayBack::of(payload).ports.push_back(port);
        agenda_.after(delay + latency_, source, [this, &payload] { forward(payload); });
      } else {
        agenda_.after(delay + latency_, source, [this, &payload] { send_back(payload); });
      }
    });
  }
}

void Switch::forward(Payload& payload) {
  if (const std::size_t port = routes_(Address{payload.get_address()}); port != kNoPort) {
    ports.at(port).send(payload, Leg::Request);
  } else {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    send_back(payload);
  }
}

void Switch::send_back(Payload& payload) {
  std::vector<std::size_t>& way = WayBack::of(payload).ports;
  const std::size_t port = way.back();
  way.pop_back();
  ports[port].send(payload, Leg::Response);
}

}  // namespace weft
