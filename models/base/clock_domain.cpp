#include "models/base/clock_domain.h"

#include <stdexcept>

namespace weft {

ClockDomain::ClockDomain(const ModuleName& name, Frequency frequency, Cycles window)
    : sc_module(name), clock_(frequency), window_(window) {
  SC_METHOD(run_window);
  sensitive << window_due_;
  dont_initialize();
}

void ClockDomain::wake_earlier(std::size_t member, Cycles cycle) {
  if (cycle < window_end_) {
    throw std::logic_error(std::string(members_[member]->name()) +
                           " got a message that took less than the run-ahead window");
  }
  wake_cycles_[member] = cycle;
  if (cycle < next_window_) {
    next_window_ = cycle;
    if (!running_) {
      schedule();
    }
  }
}

void ClockDomain::schedule() {
  window_due_.notify(to_systemc(clock_.time_of(next_window_) - Simulation::now()));
}

void ClockDomain::run_window() {
  Simulation::current().guard([this] {
    window_end_ = std::exchange(next_window_, Cycles::never()) + window_;
    running_ = true;
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (wake_cycles_[member] < window_end_) {
        wake_cycles_[member] = members_[member]->advance(window_end_);
      }
      next_window_ = std::min(next_window_, wake_cycles_[member]);
    }
    running_ = false;
    if (next_window_ < Cycles::never()) {
      schedule();
    }
  });
}

Clocked::Clocked(const ModuleName& name, ClockDomain& domain)
    : Component(name), domain_(domain), index_(domain.members_.size()) {
  domain.members_.push_back(this);
  domain.wake_cycles_.push_back(Cycles::never());
}

}  // namespace weft
