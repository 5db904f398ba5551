// A request for one line as a TLM-2.0 payload, and back.
#pragma once

#include "models/interconnect/fabric_port.h"
#include "models/memory/request.h"

namespace weft {

/// What the generic payload has no place for. A target may ignore it on reads and writes.
/// Atomics travel as TLM_IGNORE_COMMAND, and a target that has done them says so here.
struct KernelAccess final : tlm::tlm_extension<KernelAccess> {
  AtomicBatch* atomics = nullptr;
  bool atomics_done = false;
  StoreTicket ticket = StoreTicket::None;

  [[nodiscard]] tlm_extension_base* clone() const override { return new KernelAccess(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const KernelAccess&>(other);
  }
};

class LinePayload : public Payload {
 public:
  LinePayload() { set_extension(new KernelAccess); }  // The payload frees its extensions.

  /// The payload's data are the request's own bytes.
  void carry(MemoryRequest& request);
  [[nodiscard]] MemoryRequest& request() const { return *request_; }

 private:
  MemoryRequest* request_ = nullptr;
  std::array<unsigned char, kLineBytes> enables_{};
};

/// Makes `request` the part of a payload that starts at byte `done` and ends with its line.
/// Returns the payload's bytes that it covers.
std::span<std::byte> cut_line(Payload& payload, std::size_t done, MemoryRequest& request);

}  // namespace weft
