#pragma once

#include "models/base/clock_domain.h"
#include "models/memory/interleave.h"
#include "models/memory/request.h"

namespace weft {

class Schema;

/// Carries requests to the L2 slice that owns their line, and replies back.
///
/// It has no inner contention, and so no state: a port's rate is enforced by the L1 or the slice
/// behind it. Its queues are bounded by what the requesters may have outstanding.
class Crossbar final : public Component {
 public:
  struct Params {
    Cycles latency{100};
    double read_width = 32;
    double write_width = 32;

    void describe(Schema& schema);
  };

  Crossbar(const ModuleName& name, const Params& params, unsigned slice_count);

  Outputs<MemoryRequest*> slices{"slices"};
  /// Bind in the order of the requesters' SourceIds.
  Outputs<MemoryRequest*> requesters{"requesters"};
  Receiver<MemoryRequest*>& requests() { return requests_; }
  Receiver<MemoryRequest*>& replies() { return replies_; }

 private:
  template <bool ToSlices>
  class Direction final : public Receiver<MemoryRequest*> {
   public:
    explicit Direction(Crossbar& crossbar) : crossbar_(crossbar) {}

    void receive(Cycles entry, SourceId source, MemoryRequest* const& request) override {
      const unsigned port = ToSlices ? crossbar_.mapping_.place_of(line_number(request->line)).index
                                     : index_of(request->requester);
      auto& ports = ToSlices ? crossbar_.slices : crossbar_.requesters;
      ports[static_cast<int>(port)]->receive(entry + crossbar_.latency_, source, request);
    }

   private:
    Crossbar& crossbar_;
  };

  Cycles latency_;
  Interleave mapping_;
  Direction<true> requests_{*this};
  Direction<false> replies_{*this};
};

}  // namespace weft
