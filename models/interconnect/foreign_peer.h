#pragma once

#include "models/interconnect/fabric_port.h"
#include "models/interconnect/managed_copies.h"
#include "models/interconnect/phase_queue.h"

namespace weft {

/// The whole of the base protocol, for a port whose sockets are bound to another's model.
class ForeignPeer {
 public:
  /// Both must outlive it.
  ForeignPeer(FabricPort& port, const FabricPort::Handler& owner);

  void send(Payload& payload, Leg leg, Time delay);

  // The peer's calls.
  tlm::tlm_sync_enum forward(Payload& payload, tlm::tlm_phase& phase, Time delay);
  tlm::tlm_sync_enum backward(Payload& payload, const tlm::tlm_phase& phase, Time delay);
  /// Returns when the response has come.
  void transport_blocking(Payload& payload, Time delay);

 private:
  void begin_request(Payload& payload);
  void take_response(Payload& payload, Time delay);
  void begin_response(Payload& payload);
  void end_response(Payload& payload, Time delay);

  FabricPort& port_;
  const FabricPort::Handler& owner_;
  ManagedCopies copies_;
  PhaseQueue requests_;
  PhaseQueue responses_;
  std::map<const Payload*, sc_core::sc_event> blocked_;
};

}  // namespace weft
