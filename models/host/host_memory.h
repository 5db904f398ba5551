#pragma once

#include "models/base/agenda.h"
#include "models/interconnect/fabric_port.h"

namespace weft {

class Schema;

/// The host's pinned memory as a TLM-2.0 target. Addresses are pointers of this process.
class HostMemory final : public Component {
 public:
  struct Params {
    Bandwidth bandwidth = 80_GBps;
    Time latency = 100_ns;

    void describe(Schema& schema);
  };

  HostMemory(const ModuleName& name, const Params& params, bool moves_data);

  FabricPort fabric;

 private:
  void serve(Payload& payload);

  Params params_;
  bool moves_data_;
  Agenda agenda_;
  Time free_;
  Counter sent_{counters(), {"fabric.sent_bytes", "bytes", "Read from its memory by copies"}};
  Counter received_{counters(),
                    {"fabric.received_bytes", "bytes", "Written to its memory by copies"}};
};

}  // namespace weft
