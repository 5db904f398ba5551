#include "tools/cuda/core/host/host_clock.h"

namespace weft::cuda {

void HostClock::follow(Time simulated) {
  const clocks::Duration step{(simulated - shown_until_).count() / (1_ns).count()};
  if (step.count() > 0) {
    shown_until_ += time_of(step);
    clocks::advance(step);
  }
}

void HostClock::begin_sleep(const ThreadState& thread, Moment start, clocks::Duration length) {
  sleeps_.insert_or_assign(&thread, Sleep{start, length});
}

void HostClock::catch_up() {
  Time due;
  for (const auto& [thread, sleep] : sleeps_) {
    const clocks::Duration slept = std::min(clocks::now() - sleep.start.shown, sleep.length);
    due = std::max(due, sleep.start.simulated + time_of(slept));
  }
  if (sleeps_.empty() || due <= driver_.now()) {
    return;
  }
  count_as_shown(due);
  budget_.begin_sleep(clocks::Duration{(due - driver_.now()).count() / (1_ns).count()});
  ++catching_up_;  // If the machine throws, it never runs again.
  driver_.perform(call::Sleep{due - driver_.now()});
  --catching_up_;
  // What was skipped is no longer owed.
  if (const Time skipped = due - driver_.now(); skipped > Time{}) {
    shown_until_ = driver_.now();
    for (auto& [thread, sleep] : sleeps_) {
      sleep.start.simulated -= skipped;
    }
  }
}

}  // namespace weft::cuda
