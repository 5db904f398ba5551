#pragma once

#include "models/base/agenda.h"
#include "models/interconnect/fabric_port.h"
#include "models/memory/home.h"

namespace weft {

class Schema;

/// The host's pinned memory as a TLM-2.0 target. Copies name it by pointers of this process, and
/// kernels by addresses in the host's window.
class HostMemory final : public Component {
 public:
  struct Params {
    Bandwidth bandwidth = 80_GBps;
    Time latency = 100_ns;

    void describe(Schema& schema);
  };

  HostMemory(const ModuleName& name, const Params& params, bool moves_data,
             const Home::Surroundings& surroundings);

  FabricPort fabric;

  HostMappings& mappings() { return mappings_; }
  [[nodiscard]] const Home& home() const { return home_; }
  /// Without what it has yet to serve.
  [[nodiscard]] Time busy_so_far() const {
    return Time{static_cast<std::int64_t>(busy_.value())} - std::max(free_ - now(), Time{});
  }

 private:
  void serve(Payload& payload);
  void serve_copy(Payload& payload);
  /// Returns false for a wait that has been parked.
  bool serve_kernel(Payload& payload);

  Params params_;
  bool moves_data_;
  Agenda agenda_;
  Time free_;
  HostMappings mappings_;
  Home home_;
  Counter sent_{counters(), {"fabric.sent_bytes", "bytes", "Read from its memory over the fabric"}};
  Counter received_{counters(),
                    {"fabric.received_bytes", "bytes", "Written to its memory over the fabric"}};
  Counter busy_{counters(), {"memory.busy", "ps", "Time in which the host's memory served GPUs"}};
};

}  // namespace weft
