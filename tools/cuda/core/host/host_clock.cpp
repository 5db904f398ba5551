#include "tools/cuda/core/host/host_clock.h"

namespace weft::cuda {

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
  ++catching_up_;  // If the machine throws, it never runs again.
  const Time skipped = driver_.sleep_until(due);
  --catching_up_;
  // What was skipped is no longer owed.
  for (auto& [thread, sleep] : sleeps_) {
    sleep.start.simulated -= skipped;
  }
}

}  // namespace weft::cuda
