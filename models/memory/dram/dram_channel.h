#pragma once

#include "models/base/clock_domain.h"
#include "models/memory/dram/dram_params.h"
#include "models/parts/part_chain.h"

namespace weft {

/// One channel: the part that the config names, and the way back to the L2. Its requests carry no
/// data, since the address space has the bytes.
class DramChannel final : public Clocked, private ChainEnds {
 public:
  DramChannel(const ModuleName& name, ClockDomain& domain, const DramParams& params, SourceId id,
              PartShop& shop);

  Input<MemoryRequest*> requests{*this};
  /// Bind in the order of the slices' SourceIds.
  Outputs<MemoryRequest*> slices{"slices"};

 private:
  Cycles advance(Cycles end) override { return chain_.advance(end); }
  MemoryRequest& admit(MemoryRequest& request) override;
  void leave_top(MemoryRequest& request, Cycles cycle) override;
  void leave_bottom(MemoryRequest& request, Cycles cycle) override;

  SourceId id_;
  Cycles way_back_;
  PartChain chain_;

  Counter read_bytes_{counters(),
                      {"dram.read_bytes", "bytes", "Read from DRAM", "dram__bytes_read.sum"}};
  Counter written_bytes_{
      counters(), {"dram.written_bytes", "bytes", "Written to DRAM", "dram__bytes_write.sum"}};
};

}  // namespace weft
