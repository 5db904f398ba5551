#pragma once

#include "models/interconnect/fabric_port.h"

namespace weft {

/// Between the fabric and a user's own device, which so sees offsets in place of addresses.
class DeviceWindow final : public sc_core::sc_module {
 public:
  /// Whether the device may access these bytes. Those of the host are pointers of this process.
  using MayAccess = std::function<bool(Address, Bytes)>;

  DeviceWindow(const ModuleName& name, Address start, const MayAccess& may_access)
      : sc_module(name),
        fabric("fabric",
               [this, start](Payload& payload, Leg leg, Time delay) {
                 if (leg == Leg::Request) {
                   payload.set_address(payload.get_address() - start.value());
                 }
                 device.send(payload, leg, delay);
               }),
        device("device", [this, start, may_access](Payload& payload, Leg leg, Time delay) {
          if (leg == Leg::Response) {
            payload.set_address(payload.get_address() + start.value());
          } else if (!may_access(Address{payload.get_address()},
                                 Bytes{payload.get_data_length()})) {
            payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
            device.send(payload, Leg::Response, delay);
            return;
          }
          fabric.send(payload, leg, delay);
        }) {}

  FabricPort fabric;
  FabricPort device;
};

}  // namespace weft
