#pragma once

#include "models/base/clock_domain.h"
#include "models/base/throttle.h"
#include "models/memory/request.h"

namespace weft {

class Schema;

/// A read or write of some sectors of a line. It carries no data: the GPU's store has the bytes.
struct DramAccess {
  SourceId slice{};
  unsigned sectors = 0;
  bool is_write = false;
};

/// One channel: a fixed latency and a rate, first come, first served.
/// It omits banks, rows, refresh and read-write turnaround; its rate is the sustained one.
class DramChannel final : public Clocked {
 public:
  struct Params {
    Bytes size = 16_GiB;
    unsigned channels = 8;
    Bandwidth bandwidth = 275_GBps;
    Time latency = 150_ns;

    void describe(Schema& schema);

    /// The latency is split between the way there and the way back.
    [[nodiscard]] Cycles way_there(const Clock& clock) const;
    [[nodiscard]] Cycles way_back(const Clock& clock) const;
  };

  DramChannel(const ModuleName& name, ClockDomain& domain, const Params& params, SourceId id);

  Input<DramAccess*> accesses{*this};
  /// Bind in the order of the slices' SourceIds.
  Outputs<DramAccess*> slices{"slices"};

 private:
  Cycles advance(Cycles end) override;

  SourceId id_;
  Cycles way_back_;
  Throttle bus_;
  Counter read_bytes_{counters(), {"dram.read_bytes", "bytes", "Read from DRAM"}};
  Counter written_bytes_{counters(), {"dram.written_bytes", "bytes", "Written to DRAM"}};
};

}  // namespace weft
