// How many bytes a payload's data take on a link, which a part at a GPU's link may change.
#pragma once

#include "models/interconnect/fabric_port.h"

namespace weft {

/// A read has its data in its response, a write in its request, and atomics in both.
inline Bytes data_size(const Payload& payload, Leg leg) {
  const bool has_none = leg == Leg::Request ? payload.is_read() : payload.is_write();
  return Bytes{has_none ? 0 : payload.get_data_length()};
}

/// What has been set on this leg, or else the data's size. It forgets what an earlier leg has set.
Bytes wire_size(Payload& payload, Leg leg);
void set_wire_size(Payload& payload, Leg leg, Bytes size);

}  // namespace weft
