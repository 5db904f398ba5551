// What the program's sleeps mean for simulated time.
//
// A sleep counts in a thread that drives the GPUs. Any other thread, say one that prints progress,
// must not move their time: its sleep counts only if work was pending and nobody attended to it.
#include "tools/cuda/core/context/context.h"

namespace weft::cuda {

void Context::on_sleep(const clocks::Sleep& sleep) {
  const ThreadState& thread = this_thread();
  if (!thread.number) {
    return;
  }
  const clocks::SimulatorWork work;
  const std::scoped_lock turn(threads_);
  if (clock_.is_asleep(thread) && sticky_ == Status::Success) {
    take_part([&] { end_abandoned_sleep(thread); });
  }
  guarded([&] {
    if (sleep.follows_clock) {
      reporter_.note_unrepeatable("the program slept until a time on its clock");
    } else if (reporter_.is_repeatable() && threads_.has_rival(driver_.shares_memory(), true)) {
      reporter_.note_unrepeatable("the program slept while another of its threads went on");
    }
    clock_.begin_sleep(
        thread,
        {sticky_ == Status::Success ? driver_.begin_sleep(sleep.length) : driver_.now(),
         sleep.start},
        sleep.length);
  });
}

void Context::on_waking(const clocks::Sleep& sleep) {
  ThreadState& thread = this_thread();
  const clocks::Duration slept = std::min(clocks::now() - sleep.start, sleep.length);
  if (thread.is_in_callback) {
    thread.slept += time_of(slept);
    clocks::take_back_to(sleep.start + sleep.length);
    return;
  }
  if (!thread.number && (calls_in_progress_ != 0 || quiet_since_.load() > sleep.start)) {
    return;
  }
  const clocks::SimulatorWork work;
  const std::scoped_lock turn(threads_);
  if (sticky_ == Status::Success && thread.number) {
    if (slept < sleep.length) {
      reporter_.note_unrepeatable("a signal ended a sleep");
    }
    // This computer may have been late in waking the thread.
    clocks::take_back_to(sleep.start + sleep.length);
    take_part([&] { switch_to(thread); });
  } else if (sticky_ == Status::Success && calls_in_progress_ == 0 && !streams_.are_all_done()) {
    reporter_.note_unrepeatable("the GPUs ran on while a thread that makes no calls slept");
    clock_.begin_sleep(thread, {last_call_end_, quiet_since_}, clocks::Duration::max());
    take_part([] {});
  }
  clock_.end_sleep(thread);
}

void Context::end_abandoned_sleep(const ThreadState& thread) {
  if (clock_.is_asleep(thread)) {
    reporter_.note_unrepeatable("a signal ended a sleep");
    clock_.end_sleep(thread);
  }
}

}  // namespace weft::cuda
