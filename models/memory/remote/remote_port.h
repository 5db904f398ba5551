#pragma once

#include "models/base/agenda.h"
#include "models/memory/l2/l2_slice.h"
#include "models/memory/remote/line_payload.h"
#include "models/memory/remote/remote_cache.h"

namespace weft {

/// Where kernels' accesses to other GPUs' and the host's memory leave the crossbar for the fabric.
/// Each request becomes one payload. The L1s bound how many are under way.
class RemotePort final : public Clocked {
 public:
  RemotePort(const ModuleName& name, ClockDomain& domain, const L2Slice::Params& l2, SourceId id);

  Input<MemoryRequest*> requests{*this};
  Output<MemoryRequest*> replies{"replies"};
  FabricPort fabric;

 private:
  struct Transfer : LinePayload {
    std::optional<RemoteCache::Claim> claim;
  };

  Cycles advance(Cycles end) override;
  void send(MemoryRequest& request);
  void finish(Transfer& transfer);

  SourceId id_;
  Cycles hit_latency_;
  RemoteCache cache_;
  Agenda agenda_;
  Pool<Transfer> transfers_;
  Counter reads_{counters(),
                 {"remote.reads", "requests", "Sent to other memories, polls included",
                  "lts__t_requests_aperture_peer_op_read.sum + "
                  "lts__t_requests_aperture_sysmem_op_read.sum"}};
  Counter writes_{counters(),
                  {"remote.writes", "requests", "Sent to other memories",
                   "lts__t_requests_aperture_peer_op_write.sum + "
                   "lts__t_requests_aperture_sysmem_op_write.sum"}};
  Counter atomics_{counters(),
                   {"remote.atomics", "requests", "Sent to other memories, waits included"}};
  Counter hits_{counters(),
                {"remote.cache_hits", "requests", "Served by the L2's copy of remote data"}};
};

}  // namespace weft
