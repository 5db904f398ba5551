#include "models/interconnect/foreign_peer.h"

namespace weft {

ForeignPeer::ForeignPeer(FabricPort& port, const FabricPort::Handler& owner)
    : port_(port),
      owner_(owner),
      requests_([this](Payload& payload) { begin_request(payload); }),
      responses_([this](Payload& payload) { begin_response(payload); }) {}

void ForeignPeer::send(Payload& payload, Leg leg, Time delay) {
  if (leg == Leg::Request) {
    requests_.add(copies_.lend(payload), delay);
    return;
  }
  payload.set_dmi_allowed(false);  // Whatever the target says, no port passes it on.
  if (const auto caller = blocked_.find(&payload); caller != blocked_.end()) {
    caller->second.notify(to_systemc(delay));
  } else {
    responses_.add(payload, delay);
  }
}

tlm::tlm_sync_enum ForeignPeer::forward(Payload& payload, tlm::tlm_phase& phase, Time delay) {
  if (phase == tlm::BEGIN_REQ) {
    if (payload.has_mm()) {
      payload.acquire();
    }
    owner_(payload, Leg::Request, delay);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }
  if (phase == tlm::END_RESP) {
    end_response(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  return tlm::TLM_ACCEPTED;  // An ignorable phase.
}

tlm::tlm_sync_enum ForeignPeer::backward(Payload& payload, const tlm::tlm_phase& phase,
                                         Time delay) {
  if (phase == tlm::BEGIN_RESP) {
    take_response(payload, delay);
    return tlm::TLM_COMPLETED;
  }
  if (phase == tlm::END_REQ) {
    requests_.end(payload, delay);
  }
  return tlm::TLM_ACCEPTED;
}

void ForeignPeer::transport_blocking(Payload& payload, Time delay) {
  const sc_core::sc_event& answered = blocked_[&payload];
  owner_(payload, Leg::Request, delay);
  sc_core::wait(answered);
  blocked_.erase(&payload);
}

void ForeignPeer::begin_request(Payload& payload) {
  if (port_.initiator.size() == 0) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    take_response(payload, {});
    return;
  }
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  const tlm::tlm_sync_enum status = port_.initiator->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_COMPLETED) {
    take_response(payload, from_systemc(delay));
  } else if (status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
    const Time response = from_systemc(delay);
    phase = tlm::END_RESP;
    port_.initiator->nb_transport_fw(payload, phase, delay);
    take_response(payload, response);
  } else if (status == tlm::TLM_UPDATED && phase == tlm::END_REQ) {
    requests_.end(payload, from_systemc(delay));
  }
}

// A response implies the end of its request.
void ForeignPeer::take_response(Payload& payload, Time delay) {
  requests_.end(payload, {});
  owner_(copies_.take_back(payload), Leg::Response, delay);
}

void ForeignPeer::begin_response(Payload& payload) {
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  if (port_.target->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) {
    end_response(payload, from_systemc(delay));
  }
}

void ForeignPeer::end_response(Payload& payload, Time delay) {
  if (responses_.end(payload, delay) && payload.has_mm()) {
    payload.release();
  }
}

}  // namespace weft
