#include "models/interconnect/phase_queue.h"

#include <sysc/kernel/sc_spawn.h>

namespace weft {

PhaseQueue::PhaseQueue(std::function<void(Payload&)> begin) : begin_(std::move(begin)) {
  sc_core::sc_spawn_options options;
  options.spawn_method();
  options.dont_initialize();
  options.set_sensitivity(&wake_);
  sc_core::sc_spawn([this] { Simulation::current().guard([this] { begin_if_due(); }); }, nullptr,
                    &options);
}

void PhaseQueue::add(Payload& payload, Time delay) {
  waiting_.emplace(Simulation::now() + delay, &payload);
  wake_.notify(to_systemc(delay));
}

bool PhaseQueue::end(const Payload& payload, Time delay) {
  if (open_ != &payload) {
    return false;
  }
  open_ = nullptr;
  free_ = Simulation::now() + delay;
  wake_.notify(to_systemc(delay));
  return true;
}

void PhaseQueue::begin_if_due() {
  if (open_ != nullptr || waiting_.empty()) {
    return;
  }
  if (const Time due = std::max(free_, waiting_.begin()->first); due > Simulation::now()) {
    wake_.notify(to_systemc(due - Simulation::now()));
    return;
  }
  Payload& payload = *waiting_.extract(waiting_.begin()).mapped();
  open_ = &payload;
  begin_(payload);
}

}  // namespace weft
