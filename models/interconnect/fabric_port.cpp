#include "models/interconnect/fabric_port.h"

#include "models/interconnect/foreign_peer.h"

namespace weft {

FabricPort::FabricPort(const std::string& name, Handler on_payload)
    : initiator((name + "_initiator").c_str()),
      target((name + "_target").c_str()),
      on_payload_(std::move(on_payload)) {
  initiator.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  target.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
}

FabricPort::~FabricPort() = default;

void FabricPort::connect(FabricPort& other) {
  initiator.bind(other.target);
  other.initiator.bind(target);
  connected_ = &other;
  other.connected_ = this;
}

void FabricPort::send(Payload& payload, Leg leg, Time delay) {
  if (connected_ != nullptr) {
    connected_->on_payload_(payload, leg, delay);
  } else {
    foreign().send(payload, leg, delay);
  }
}

void FabricPort::answer(Payload& payload, Time delay) {
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  send(payload, Leg::Response, delay);
}

bool FabricPort::turn_away(Payload& payload, bool serves_byte_enables) {
  const unsigned length = payload.get_data_length();
  const unsigned width = payload.get_streaming_width();
  if (!payload.is_read() && !payload.is_write()) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else if (length == 0 || (width != 0 && width < length)) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else if (payload.get_byte_enable_ptr() != nullptr &&
             (!serves_byte_enables || payload.get_byte_enable_length() == 0)) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else {
    return false;
  }
  send(payload, Leg::Response);
  return true;
}

ForeignPeer& FabricPort::foreign() {
  if (!foreign_) {
    foreign_ = std::make_unique<ForeignPeer>(*this, on_payload_);
  }
  return *foreign_;
}

tlm::tlm_sync_enum FabricPort::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  return foreign().forward(payload, phase, from_systemc(delay));
}

tlm::tlm_sync_enum FabricPort::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                               sc_core::sc_time& delay) {
  return foreign().backward(payload, phase, from_systemc(delay));
}

void FabricPort::b_transport(Payload& payload, sc_core::sc_time& delay) {
  foreign().transport_blocking(payload, from_systemc(std::exchange(delay, sc_core::SC_ZERO_TIME)));
}

bool FabricPort::get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& access) {
  // It describes what is denied: both kinds of access, at every address.
  access.init();
  access.allow_read_write();
  return false;
}

}  // namespace weft
