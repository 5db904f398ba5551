#pragma once

#include <map>
#include <vector>

#include "models/base/agenda.h"
#include "models/base/clock_domain.h"
#include "models/memory/request.h"
#include "models/queue/work.h"

namespace weft {

/// Stands between the L2 and the crossbar, and holds back the replies to kernels' accesses of
/// managed pages that are elsewhere, until they have migrated. The accesses themselves have taken
/// effect by then, which keeps them in order.
class PageGate final : public Component, public Receiver<MemoryRequest*>, public PageTable {
 public:
  /// A change takes effect after `notice`, which must be more than a slice can be ahead of SystemC.
  PageGate(const ModuleName& name, ClockDomain& domain, GpuId gpu, Cycles notice)
      : Component(name), domain_(domain), gpu_(gpu), notice_(notice) {}

  Output<MemoryRequest*> replies{"replies"};
  sc_core::sc_port<PageFaultHandler, 1, sc_core::SC_ZERO_OR_MORE_BOUND> faults{"faults"};

  void receive(Cycles entry, SourceId source, MemoryRequest* const& request) override {
    if (offset_in_window(request->line) < kManagedStart ||
        request->origin != MemoryRequest::Origin::Sm) [[likely]] {
      replies->receive(entry, source, request);
    } else {
      check(entry, {source, request});
    }
  }
  void grant(std::uint32_t page) override;
  void revoke(std::uint32_t page) override { stay_of(page).until = effective(); }

  [[nodiscard]] bool is_idle() const { return agenda_.empty() && held_.empty(); }

 private:
  struct Stay {
    Cycles from = Cycles::never();
    Cycles until;
  };
  struct Reply {
    SourceId source;
    MemoryRequest* request;
  };

  /// It runs on the slice's thread.
  void check(Cycles entry, Reply reply);
  void hold(std::uint32_t page, Reply reply);
  Stay& stay_of(std::uint32_t page);
  [[nodiscard]] Cycles effective() const { return domain_.current_cycle() + notice_; }

  ClockDomain& domain_;
  GpuId gpu_;
  Cycles notice_;
  Agenda agenda_;
  std::vector<Stay> stays_;
  std::multimap<std::uint32_t, Reply> held_;
};

}  // namespace weft
