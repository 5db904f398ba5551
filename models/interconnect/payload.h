// What travels over the fabric: TLM-2.0's generic payload.
#pragma once

#include <span>
#include <tlm>

#include "models/base/component.h"
#include "sim/memory/address.h"

namespace weft {

using Payload = tlm::tlm_generic_payload;

inline std::span<std::byte> bytes_of(Payload& payload) {
  return {reinterpret_cast<std::byte*>(payload.get_data_ptr()), payload.get_data_length()};
}

/// Makes a payload ready to be sent as a request.
inline void prepare(Payload& payload, tlm::tlm_command command, Address address,
                    std::span<std::byte> data) {
  payload.set_command(command);
  payload.set_address(address.value());
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(data.data()));
  payload.set_data_length(static_cast<unsigned>(data.size()));
  payload.set_streaming_width(static_cast<unsigned>(data.size()));
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

/// What a copy engine says of its reads and writes. A target may ignore it.
struct CopyOrigin final : tlm::tlm_extension<CopyOrigin> {
  bool is_fill = false;
  bool is_with_host = false;  ///< The bytes come from the host's memory, or go there.
  bool moves_page = false;    ///< Between two frames of a page, which have the same bytes.

  [[nodiscard]] tlm_extension_base* clone() const override { return new CopyOrigin(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const CopyOrigin&>(other);
  }
};

inline bool moves_page(const Payload& payload) {
  const auto* copy = payload.get_extension<CopyOrigin>();
  return copy != nullptr && copy->moves_page;
}

/// Throws KernelFault if the target has refused the payload.
void require_success(const Payload& payload, const sc_core::sc_object& initiator);

}  // namespace weft
