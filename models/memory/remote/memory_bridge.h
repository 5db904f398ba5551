#pragma once

#include "models/base/agenda.h"
#include "models/base/clock_domain.h"
#include "models/base/pool.h"
#include "models/interconnect/fabric_port.h"
#include "models/memory/request.h"
#include "sim/memory/address_space.h"

namespace weft {

/// A GPU's memory as a TLM-2.0 target. It cuts each payload into lines and sends them over the
/// crossbar, so that copies and other GPUs share the L2 and DRAM with its own kernels.
class MemoryBridge final : public Clocked {
 public:
  MemoryBridge(const ModuleName& name, ClockDomain& domain, SourceId crossbar_port,
               const AddressSpace& memory, bool moves_data);

  FabricPort fabric;
  Output<MemoryRequest*> requests{"requests"};
  Input<MemoryRequest*> replies{*this};

  /// Of all but memsets.
  [[nodiscard]] std::uint64_t payloads_taken() const { return payloads_taken_; }

 private:
  struct Burst {
    Payload* payload = nullptr;
    unsigned lines_awaited = 0;
  };

  struct Request : MemoryRequest {
    Burst* burst = nullptr;
    std::span<std::byte> bytes;  ///< Its part of the payload.
    unsigned offset = 0;         ///< Where that part starts in the line.
  };

  void split(Payload& payload);
  Cycles advance(Cycles end) override;

  SourceId crossbar_port_;
  const AddressSpace& memory_;
  bool moves_data_;
  std::uint64_t payloads_taken_ = 0;
  Agenda agenda_;
  Pool<Burst> bursts_;
  Pool<Request> lines_;
  Counter sent_{counters(), {"fabric.sent_bytes", "bytes", "Read from its memory over the fabric"}};
  Counter received_{counters(),
                    {"fabric.received_bytes", "bytes", "Written to its memory over the fabric"}};
};

}  // namespace weft
