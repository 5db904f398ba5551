#pragma once

#include <unordered_set>

#include "models/base/clock_domain.h"
#include "models/memory/l2/l2_params.h"
#include "models/parts/home.h"
#include "models/parts/part_chain.h"
#include "sim/memory/address_space.h"

namespace weft {

/// One slice of the L2, with the parts on its way to DRAM. It is where accesses take effect.
///
/// A request reads or writes the address space when the slice's part takes it. That part only
/// decides how long the reply takes, and what DRAM must do.
class L2Slice final : public Clocked, private ChainEnds {
 public:
  struct Surroundings {
    const DramParams& dram;
    const PartChoice& l2_to_dram;
    AddressSpace& memory;
    Home::Surroundings home;
  };

  L2Slice(const ModuleName& name, ClockDomain& domain, const L2Params& params, SourceId id,
          const Surroundings& surroundings);

  Input<MemoryRequest*> requests{*this};
  Output<MemoryRequest*> replies{"replies"};
  Outputs<MemoryRequest*> channels{"channels"};
  Input<MemoryRequest*> dram_replies{*this};

  void warm(const MemoryRequest& request) { chain_.first().warm(request); }
  void forget() { chain_.first().forget(); }
  [[nodiscard]] const Home& home() const { return home_; }

 private:
  /// What an added part sees of a request: the same without data, so that it can do no harm.
  struct StandIn : MemoryRequest {
    MemoryRequest* real = nullptr;
  };

  Cycles advance(Cycles end) override;
  void look_ahead(std::span<const MemoryRequest* const> coming) override;
  MemoryRequest& admit(MemoryRequest& request) override;
  void leave_top(MemoryRequest& answered, Cycles cycle) override;
  void leave_bottom(MemoryRequest& request, Cycles cycle) override;

  void take_effect(MemoryRequest& request);
  void sample_flips(const std::byte* line);
  void perform_atomics(MemoryRequest& request, std::byte* line);
  void release(MemoryRequest& wait, Time delay);
  MemoryRequest& stand_in_for(MemoryRequest& request);

  AddressSpace& memory_;
  SourceId id_;
  bool is_built_in_;
  Cycles latency_;
  Cycles way_to_dram_;
  Interleave channel_mapping_;
  PartChain chain_;
  Home home_;
  Pool<StandIn> stand_ins_;
  std::unordered_set<const MemoryRequest*> held_in_part_;  ///< Waits that both still have.
  unsigned until_sample_ = 1;
  bool serves_copy_ = false;

  std::optional<Counter> copies_dram_bytes_;  ///< The built-in part has its own.
  Counter requests_taken_{counters(),
                          {"l2.requests", "requests", "Of any kind, each for sectors of one line",
                           "lts__t_requests.sum"}};
  Counter read_sectors_{
      counters(),
      {"l2.read_sectors", "sectors", "Read by SMs and copies", "lts__t_sectors_op_read.sum"}};
  Counter atomics_{counters(), {"l2.atomics", "operations", "Atomics and waits, by lane"}};
  Counter written_sectors_{counters(),
                           {"l2.written_sectors", "sectors", "Written, wholly or in part",
                            "lts__t_sectors_op_write.sum"}};
};

}  // namespace weft
