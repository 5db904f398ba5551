#include "models/base/agenda.h"

namespace weft {

Agenda::Agenda(const ModuleName& name) : sc_module(name) {
  SC_METHOD(run_due);
  sensitive << due_;
  dont_initialize();
}

void Agenda::at(Time when, SourceId source, Action action) {
  const Time now = Simulation::now();
  when = std::max(when, now + 1_ps);
  if (when < actions_.next_arrival()) {
    due_.notify(to_systemc(when - now));
  }
  actions_.push(when, source, std::move(action));
}

void Agenda::run_due() {
  Simulation::current().guard([this] {
    const Time now = Simulation::now();
    while (actions_.next_arrival() <= now) {
      actions_.pop()();
    }
    if (!actions_.empty()) {
      due_.notify(to_systemc(actions_.next_arrival() - now));
    }
  });
}

}  // namespace weft
