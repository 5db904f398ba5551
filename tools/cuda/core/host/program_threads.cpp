#include "tools/cuda/core/host/program_threads.h"

#include <unistd.h>

#include <latch>
#include <thread>

namespace weft::cuda {

void ProgramThreads::lock() {
  ++arriving_;
  turns_.lock();
  --arriving_;
}

void ProgramThreads::adopt(WorkerPool& workers) {
  std::mutex mutex;
  std::latch all_have_come(workers.threads());
  workers.for_each(workers.threads(), [&](std::size_t /*item*/, unsigned thread) {
    if (thread != 0) {
      clocks::adopt_this_thread();
      const std::scoped_lock lock(mutex);
      others_.leave_out(::gettid());
    }
    all_have_come.arrive_and_wait();  // So that no thread takes two items.
  });
}

bool ProgramThreads::has_rival() const {
  return others_.may_act() || arriving_ != 0 || (shares_memory_ && may_be_written_from_outside());
}

void ProgramThreads::give_way() {
  static thread_local const pid_t thread = ::gettid();
  others_.leave_out(thread);
  turns_.give_way();
  others_.count_again(thread);
}

bool ProgramThreads::may_still_act() const {
  // Looking costs more than simulating, and an old yes only delays the verdict.
  constexpr std::chrono::milliseconds kFreshFor{10};
  if (clock_.is_catching_up() || WallClock::now() - rival_seen_at_ < kFreshFor) {
    return true;
  }
  if (!has_rival()) {
    return false;
  }
  rival_seen_at_ = WallClock::now();
  return true;
}

void ProgramThreads::note_standstill(const std::function<std::string()>& waits) {
  // Every poll is simulated, so a long wait could cost hours.
  constexpr std::clock_t kMostCpuTime = 5 * CLOCKS_PER_SEC;
  // Without timing nothing is lost, but a thread that makes many calls should not be held up.
  constexpr std::clock_t kMostWithoutTiming = CLOCKS_PER_SEC / 200;
  Spell& spell = spell_ ? *spell_ : spell_.emplace(Spell{});
  const std::clock_t cost = std::clock() - spell.cpu_at_start;
  if (!clock_.is_catching_up()) {
    reporter_.note_unrepeatable("a kernel waited for another of the host's threads");
  }
  if (!clock_.has_timing()) {
    spell.is_skipped = clock_.is_catching_up() || cost > kMostWithoutTiming;
  } else if (!spell.is_skipped && cost > kMostCpuTime) {
    spell.is_skipped = true;
    reporter_.note_unrepeatable("a long wait for the host was cut short");
    reporter_.add({"approximation",
                   "kernels polled for the host for so long that only the start of the wait was "
                   "simulated; the host's clocks show all of it, but events and these results do "
                   "not"});
  }
  if (spell.is_skipped && !clock_.is_catching_up()) {
    wait_in_real_time(spell, waits);
  }
  spell.latest = WallClock::now();
}

void ProgramThreads::wait_in_real_time(Spell& spell, const std::function<std::string()>& waits) {
  using namespace std::chrono_literals;
  if (WallClock::now() - spell.start > 30s && !std::exchange(spell.was_announced, true)) {
    complain("still waiting, since one of the host's threads may yet answer: " + waits());
  }
  // However slow the simulation is, the program's clock gets most of the real time.
  const auto pause =
      std::clamp<WallClock::duration>(4 * (WallClock::now() - spell.latest), 1ms, 250ms);
  const clocks::RunningClock running;
  std::this_thread::sleep_for(pause);
}

}  // namespace weft::cuda
