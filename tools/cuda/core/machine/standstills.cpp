#include "tools/cuda/core/machine/standstills.h"

#include <thread>

namespace weft::cuda {

bool Standstills::may_still_act() const {
  // Looking costs more than simulating, and an old yes only delays the verdict.
  constexpr std::chrono::milliseconds kFreshFor{10};
  if (sleeps_ != 0 || WallClock::now() - rival_seen_at_ < kFreshFor) {
    return true;
  }
  if (!around_.turns.has_caller() && !around_.processes.may_act(shares_memory_)) {
    return false;
  }
  rival_seen_at_ = WallClock::now();
  return true;
}

void Standstills::note_standstill(const std::function<std::string()>& waits) {
  // Every poll is simulated, so a long wait could cost hours.
  constexpr std::clock_t kMostCpuTime = 5 * CLOCKS_PER_SEC;
  // Without timing nothing is lost, but a thread that makes many calls should not be held up.
  constexpr std::clock_t kMostWithoutTiming = CLOCKS_PER_SEC / 200;
  Spell& spell = spell_ ? *spell_ : spell_.emplace(Spell{});
  const std::clock_t cost = std::clock() - spell.cpu_at_start;
  if (sleeps_ == 0 && !around_.processes.has_sleeper()) {
    around_.reporter.note_unrepeatable("a kernel waited for another of the host's threads");
  }
  if (!around_.has_timing) {
    spell.is_skipped = sleeps_ != 0 || cost > kMostWithoutTiming;
  } else if (!spell.is_skipped && cost > kMostCpuTime) {
    spell.is_skipped = true;
    around_.reporter.note_unrepeatable("a long wait for the host was cut short");
    around_.reporter.add(
        {"approximation",
         "kernels polled for the host for so long that only the start of the wait was "
         "simulated; the host's clocks show all of it, but events and these results do "
         "not"});
  }
  if (spell.is_skipped && sleeps_ == 0) {
    wait_in_real_time(spell, waits);
  }
  spell.latest = WallClock::now();
}

void Standstills::wait_in_real_time(Spell& spell, const std::function<std::string()>& waits) const {
  using namespace std::chrono_literals;
  if (WallClock::now() - spell.start > 30s && !std::exchange(spell.was_announced, true)) {
    complain("still waiting, since one of the host's threads may yet answer: " + waits());
  }
  // However slow the simulation is, the program's clock gets most of the real time.
  const auto pause =
      std::clamp<WallClock::duration>(4 * (WallClock::now() - spell.latest), 1ms, 250ms);
  if (around_.processes.has_guests()) {
    std::this_thread::sleep_for(pause);
    clocks::advance(pause);
  } else {
    const clocks::RunningClock running;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace weft::cuda
