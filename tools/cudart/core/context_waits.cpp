// What it means for simulated time that a thread is blocked outside any call. The watcher's thread
// runs the GPUs for it.
#include "tools/cudart/core/context.h"
#include "tools/cudart/core/watcher.h"

namespace weft::cudart {

void Context::on_wait(clocks::Duration end) {
  if (const ThreadState& thread = this_thread();
      !thread.is_in_callback && waits_.begin(thread, end)) {
    wake_watcher();
  }
}

void Context::on_wait_over() { waits_.end(this_thread()); }

void Context::note_pending_work() {
  using Pending = HostWaits::Pending;
  // Looking at every stream in every call would be slow, and the watcher soon corrects a guess.
  if (sticky_ != Status::Success || (waits_.has_any() && streams_.are_all_done())) {
    waits_.note(Pending::Nothing);
  } else {
    waits_.note(callbacks_.has_any() ? Pending::Callbacks : Pending::Work);
  }
}

bool Context::run_for_waits() {
  if (waits_.has_new()) {
    sleep_budget_.begin_sleep({});
  }
  reporter_.note_unrepeatable(
      "the GPUs ran on while a thread waited for a future, a condition variable or the like");
  guarded([&] { driver_.perform(call::Idle{}); });
  clock_.follow(machine_->now());
  last_wait_ = WallClock::now();
  if (threads_.skips_standstill()) {
    waits_.give_up();
  }
  // After the last work, the clock stays held for a tick, in which a thread can wake.
  return !streams_.are_all_done();
}

}  // namespace weft::cudart
