#pragma once

#include <deque>

#include "models/base/agenda.h"
#include "models/interconnect/fabric_port.h"
#include "sim/memory/address.h"

namespace weft {

/// Forwards each request towards the memory that has its address, and the response back the way it
/// came. It never blocks: contention is on the links. It serves as NVSwitch, as the host's root
/// complex and as the hub inside a GPU.
class Switch final : public Component {
 public:
  /// Gives the port that leads there.
  using Routes = std::function<std::size_t(Address)>;
  /// What Routes gives if no port does. The request is then answered with an address error.
  static constexpr std::size_t kNoPort = ~std::size_t{0};

  Switch(const ModuleName& name, std::size_t port_count, Time latency, Routes routes);

  std::deque<FabricPort> ports;

 private:
  void forward(Payload& payload);
  void send_back(Payload& payload);

  Time latency_;
  Routes routes_;
  Agenda agenda_;
};

}  // namespace weft
