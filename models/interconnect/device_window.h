#pragma once

#include "models/interconnect/fabric_port.h"

namespace weft {

/// Between the fabric and a user's own device, which so sees offsets in place of addresses.
class DeviceWindow final : public sc_core::sc_module {
 public:
  DeviceWindow(const ModuleName& name, Address start)
      : sc_module(name),
        fabric("fabric",
               [this, start](Payload& payload, Leg leg, Time delay) {
                 if (leg == Leg::Request) {
                   payload.set_address(payload.get_address() - start.value());
                 }
                 device.send(payload, leg, delay);
               }),
        device("device", [this, start](Payload& payload, Leg leg, Time delay) {
          if (leg == Leg::Response) {
            payload.set_address(payload.get_address() + start.value());
          }
          fabric.send(payload, leg, delay);
        }) {}

  FabricPort fabric;
  FabricPort device;
};

}  // namespace weft
