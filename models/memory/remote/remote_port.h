#pragma once

#include <set>

#include "models/base/agenda.h"
#include "models/base/clock_domain.h"
#include "models/memory/remote/line_payload.h"
#include "models/memory/remote/remote_cache.h"
#include "models/parts/part_chain.h"

namespace weft {

/// Where kernels' accesses to other GPUs' and the host's memory leave the crossbar for the fabric,
/// through any inserted parts. Each request becomes one payload. The L1s bound how many are under
/// way.
class RemotePort final : public Clocked, private ChainEnds {
 public:
  RemotePort(const ModuleName& name, ClockDomain& domain, const L2Params& l2,
             const PartChoice& parts, PartShop& shop);

  Input<MemoryRequest*> requests{*this};
  Output<MemoryRequest*> replies{"replies"};
  FabricPort fabric;

 private:
  struct Transfer : LinePayload {
    std::optional<RemoteCache::Claim> claim;
  };

  Cycles advance(Cycles end) override;
  void enter(MemoryRequest& request);
  void send(MemoryRequest& request);
  void answer(MemoryRequest& request, Cycles delay);
  /// Lets the parts do what is due, and wakes them for the rest.
  void run_parts();
  void leave_top(MemoryRequest& request, Cycles cycle) override;
  void leave_bottom(MemoryRequest& request, Cycles cycle) override;
  void finish(Transfer& transfer);

  SourceId id_;
  Cycles hit_latency_;
  RemoteCache cache_;
  Agenda agenda_;
  std::optional<PartChain> parts_;
  RequestQueue for_fabric_;
  std::set<Cycles> wakes_;  ///< For which the agenda will run the parts.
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
