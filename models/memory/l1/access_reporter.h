#pragma once

#include "models/memory/l1/coalescer.h"
#include "sim/observe/observers.h"

namespace weft {

struct PendingLoad;

/// Tells observers of one SM's accesses. An SM has one only if somebody wants them.
class AccessReporter {
 public:
  AccessReporter(const Observers& observers, const Clock& clock)
      : observers_(observers), clock_(clock) {}

  /// What follows happens in this cycle.
  void stand_at(Cycles cycle) { now_ = clock_.time_of(cycle); }

  void note_issue(const AccessSite& site, AccessKind kind, StoreId store, const LineAccess& part,
                  const isa::MemoryAccess& access) const;
  void note_delivery(const PendingLoad& load, isa::LaneMask lanes, Address line,
                     const LineData& bytes, const char* answered_by) const;

 private:
  const Observers& observers_;
  Clock clock_;
  Time now_;
};

}  // namespace weft
