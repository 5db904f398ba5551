// Where GPUs, links, switches and the host meet: TLM-2.0 sockets with the base protocol.
#pragma once

#include <functional>
#include <memory>

#include "models/interconnect/payload.h"

namespace weft {

class ForeignPeer;

/// The half of a transaction that a payload is on.
enum class Leg { Request, Response };

/// A pair of sockets, since either end of a connection may start transactions.
///
/// It accepts each phase at once, and hands the payload to its owner with the annotated delay. The
/// owner must not let the payload take effect until that delay has passed.
/// Between two ports no phase ever waits, so a call is all that it takes. Any other model that is
/// bound to the sockets is served by a ForeignPeer.
class FabricPort final : private tlm::tlm_fw_transport_if<>, private tlm::tlm_bw_transport_if<> {
 public:
  using Handler = std::function<void(Payload&, Leg, Time delay)>;
  static constexpr unsigned kBusBits = 32;

  /// The sockets belong to the module that is under construction.
  FabricPort(const std::string& name, Handler on_payload);
  ~FabricPort() override;

  tlm::tlm_initiator_socket<kBusBits, tlm::tlm_base_protocol_types, 1,
                            sc_core::SC_ZERO_OR_MORE_BOUND>
      initiator;
  tlm::tlm_target_socket<kBusBits, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>
      target;

  void connect(FabricPort& other);
  void send(Payload& payload, Leg leg, Time delay = {});
  /// Sends the response to a request that has been served.
  void answer(Payload& payload, Time delay = {});
  /// For a memory: answers a request that is no plain read or write, and then returns true.
  bool turn_away(Payload& payload, bool serves_byte_enables);

 private:
  ForeignPeer& foreign();

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  // Direct and debug access would bypass the caches, so they are refused.
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& access) override;
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  Handler on_payload_;
  FabricPort* connected_ = nullptr;
  std::unique_ptr<ForeignPeer> foreign_;  ///< Made on first use.
};

}  // namespace weft
