// What it means for simulated time that a thread waits outside any call. The watcher's thread
// runs the GPUs for it.
#include "tools/cuda/core/context/context.h"
#include "tools/cuda/core/host/watcher.h"

namespace weft::cuda {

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
  spins_.reset();
  reporter_.note_unrepeatable(
      "the GPUs ran on while a thread waited for a future, a condition variable or the like");
  guarded([&] {
    if (driver_.run_for_wait(waits_.has_new())) {
      waits_.give_up();
    }
  });
  last_wait_ = WallClock::now();
  // After the last work, the clock stays held for a tick, in which a thread can wake.
  return !streams_.are_all_done();
}

void Context::run_in_silence() {
  reporter_.note_unrepeatable(
      "the GPUs stood still until the program had made no call for 100 ms; if it was waiting for "
      "them, and did not go on just as they ended, its own clocks show that delay and the "
      "simulator's work");
  if (driver_.shares_memory() || callbacks_.has_any()) {
    spins_.begin();
  }
  guarded([&] { driver_.run_in_silence(); });
  if (streams_.are_all_done()) {
    const clocks::Duration worked = duration_of(driver_.now() - last_call_end_);
    spins_.note_end(quiet_since_.load() + worked, threads_.others());
  } else {
    spins_.note_step();
  }
}

void Context::on_reading() {
  // The watcher waits for a callback, and so cannot answer it.
  if (!this_thread().is_in_callback) {
    const clocks::SimulatorWork work;
    spins_.settle();
  }
}

}  // namespace weft::cuda
