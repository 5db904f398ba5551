#include "models/interconnect/fabric_port.h"

#include <fmt/format.h>

#include "sim/core/error.h"

namespace weft {

void require_success(const Payload& payload, const sc_core::sc_object& initiator) {
  if (payload.is_response_error()) {
    throw KernelFault(fmt::format("{}: the access at {:#x} failed with {}", initiator.name(),
                                  payload.get_address(), payload.get_response_string()));
  }
}

FabricPort::FabricPort(const std::string& name, Handler on_payload)
    : initiator((name + "_initiator").c_str()),
      target((name + "_target").c_str()),
      on_payload_(std::move(on_payload)) {
  initiator.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  target.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
}

void FabricPort::connect(FabricPort& other) {
  initiator.bind(other.target);
  other.initiator.bind(target);
}

void FabricPort::send(Payload& payload, Leg leg, Time delay) {
  sc_core::sc_time annotated = to_systemc(delay);
  tlm::tlm_phase phase = leg == Leg::Request ? tlm::BEGIN_REQ : tlm::BEGIN_RESP;
  if (leg == Leg::Response) {
    target->nb_transport_bw(payload, phase, annotated);
    return;
  }
  // A simple target may serve the request within the call.
  const tlm::tlm_sync_enum status = initiator->nb_transport_fw(payload, phase, annotated);
  if (status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
    phase = tlm::END_RESP;
    initiator->nb_transport_fw(payload, phase, annotated);
  } else if (status != tlm::TLM_COMPLETED) {
    return;
  }
  on_payload_(payload, Leg::Response, from_systemc(annotated));
}

void FabricPort::answer(Payload& payload, Time delay) {
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  send(payload, Leg::Response, delay);
}

tlm::tlm_sync_enum FabricPort::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_REQ) {
    return tlm::TLM_COMPLETED;
  }
  on_payload_(payload, Leg::Request, from_systemc(delay));
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

tlm::tlm_sync_enum FabricPort::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  if (phase != tlm::BEGIN_RESP) {
    return tlm::TLM_ACCEPTED;
  }
  on_payload_(payload, Leg::Response, from_systemc(delay));
  return tlm::TLM_COMPLETED;
}

void FabricPort::b_transport(Payload& payload, sc_core::sc_time& /*delay*/) {
  payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
}

}  // namespace weft
