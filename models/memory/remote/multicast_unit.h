#pragma once

#include <deque>

#include "models/base/agenda.h"
#include "models/base/pool.h"
#include "models/base/serial_resource.h"
#include "models/interconnect/multicast_params.h"
#include "models/memory/remote/line_payload.h"
#include "sim/memory/multicast_table.h"

namespace weft {

/// Serves the multicast window from a port of the NVLink switch.
///
/// An access crosses its GPU's link once. The unit repeats it for the memory of each GPU that is
/// bound there, the sender's too, and answers when all have: a joining load with what they held.
class MulticastUnit final : public Component {
 public:
  /// `table` must outlive it.
  MulticastUnit(const ModuleName& name, const MulticastParams& params, const MulticastTable& table);

  FabricPort fabric;

 private:
  struct Job;
  /// The access as one of the GPUs gets it.
  struct Branch : LinePayload {
    Job* job = nullptr;
    MemoryRequest own;
    AtomicBatch batch;
  };
  struct Job {
    Payload* payload = nullptr;
    std::vector<Branch*> branches;
    std::size_t awaited = 0;
  };

  void spread(Payload& payload);
  void collect(Branch& branch);
  void finish(Job& job);

  MulticastParams params_;
  const MulticastTable& table_;
  Agenda agenda_;
  SerialResource adders_{params_.latency};
  Pool<Job> jobs_;
  Pool<Branch> branches_;
  Counter writes_{
      counters(),
      {"multicast.writes", "requests", "Stores and reductions that went to several GPUs"}};
  Counter joins_{counters(),
                 {"multicast.joins", "requests", "Loads that joined the words of several GPUs"}};
};

}  // namespace weft
