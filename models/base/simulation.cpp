#include "models/base/simulation.h"

#include <systemc>

#include "models/base/component.h"
#include "sim/core/error.h"

// The library's own `main` refers to this, though it is never called.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace weft {
namespace {

Simulation* current_simulation = nullptr;

// Relies on the reference implementation's internals, which are kept to this one place.
void install_kernel(sc_core::sc_simcontext* kernel) {
  sc_core::sc_curr_simcontext = kernel;
  sc_core::sc_default_global_context = kernel;
}

}  // namespace

Simulation::Simulation(Kernel kernel) {
  if (current_simulation != nullptr) {
    throw InputError("a process can have one simulated machine at a time; end the other first");
  }
  if (kernel == Kernel::Own) {
    kernel_ = std::make_unique<sc_core::sc_simcontext>();
    install_kernel(kernel_.get());
  } else {
    paused_ = std::make_unique<sc_core::sc_event>();
  }
  current_simulation = this;
}

Simulation::~Simulation() {
  if (kernel_) {
    kernel_.reset();
    install_kernel(nullptr);
  }
  current_simulation = nullptr;
}

Simulation& Simulation::current() { return *current_simulation; }

Time Simulation::now() { return from_systemc(sc_core::sc_time_stamp()); }

void Simulation::run_for(Time duration) {
  // A pause ends a call early, so it may take several.
  for (const Time end = now() + duration; now() < end;) {
    run(end - now(), false);
    end_run();
  }
}

void Simulation::run_until_paused(Time deadline) {
  if (now() < deadline &&
      (next_event() != Time::never() || !sc_core::sc_start_of_simulation_invoked())) {
    run(deadline - now(), true);
  }
  end_run();
}

void Simulation::run(Time duration, bool ends_when_starved) {
  if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
    if (std::exchange(has_waiting_thread_, true)) {
      throw InputError("two SC_THREADs are in calls of the runtime; let them take turns");
    }
    sc_core::wait(to_systemc(duration), *paused_);
    has_waiting_thread_ = false;
    return;
  }
  if (sc_core::sc_get_status() == sc_core::SC_STOPPED) {
    throw LimitError("sc_stop has ended the simulation");
  }
  is_started_here_ = true;
  sc_core::sc_start(to_systemc(duration),
                    ends_when_starved ? sc_core::SC_EXIT_ON_STARVATION : sc_core::SC_RUN_TO_TIME);
  is_started_here_ = false;
}

// Where a user has started the kernel, it is not for a machine to stop it.
void Simulation::pause() {
  if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
    is_started_here_ ? sc_core::sc_pause() : paused_->notify(sc_core::SC_ZERO_TIME);
  }
}

Time Simulation::next_event() {
  return sc_core::sc_pending_activity()
             ? now() + from_systemc(sc_core::sc_time_to_pending_activity())
             : Time::never();
}

void Simulation::guard(const std::function<void()>& body) noexcept {
  constexpr unsigned kHeartbeatPeriod = 32;
  if (failure_) {
    return;
  }
  try {
    body();
    if (++activations_ % kHeartbeatPeriod == 0 && heartbeat_) {
      heartbeat_();
    }
  } catch (...) {
    failure_ = std::current_exception();
    pause();
  }
}

void Simulation::end_run() {
  if (!failure_ && complete_) {
    try {
      complete_();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

}  // namespace weft
