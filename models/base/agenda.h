#pragma once

#include <functional>

#include "models/base/component.h"
#include "sim/core/timed_queue.h"

namespace weft {

/// A module's future actions, behind one SystemC event. Empty, it schedules nothing.
///
/// SystemC does not say which of two modules runs first at one instant. So modules only act on each
/// other through the receiver's agenda, at least a picosecond later, and ties go by source.
class Agenda final : public sc_core::sc_module {
 public:
  using Action = std::function<void()>;

  explicit Agenda(const ModuleName& name = "agenda");

  void at(Time when, SourceId source, Action action);
  void after(Time delay, SourceId source, Action action) {
    at(Simulation::now() + delay, source, std::move(action));
  }

  [[nodiscard]] bool empty() const { return actions_.empty(); }

 private:
  SC_HAS_PROCESS(Agenda);

  void run_due();

  TimedQueue<Time, Action> actions_;
  sc_core::sc_event due_;
};

}  // namespace weft
