#include "models/interconnect/payload.h"

#include <fmt/format.h>

#include "sim/core/error.h"

namespace weft {

void require_success(const Payload& payload, const sc_core::sc_object& initiator) {
  if (payload.is_response_error()) {
    throw KernelFault(fmt::format("{}: the access at {:#x} failed with {}", initiator.name(),
                                  payload.get_address(), payload.get_response_string()));
  }
}

}  // namespace weft
