#include "tools/cuda/clocks/program_clock.h"

#include <pthread.h>

#include <mutex>

#include "tools/cuda/clocks/process_clocks.h"

namespace weft::cuda::clocks {
namespace {

/// Never destroyed, since a program reads clocks until it is gone.
constinit std::atomic<ProcessClocks*> started_clocks = nullptr;
[[gnu::tls_model("initial-exec")]] constinit thread_local unsigned simulator_depth = 0;

void before_fork() {
  ++simulator_depth;  // For a signal handler that reads the clock.
  if (ProcessClocks* clocks = started_clocks) {
    clocks->wall.mutex().lock();
  }
}

void continue_in_parent() {
  if (ProcessClocks* clocks = started_clocks) {
    clocks->wall.mutex().unlock();
  }
  --simulator_depth;
}

// The child has none of the other threads, and has used no CPU time. It keeps only the time of day.
void continue_in_child() {
  if (ProcessClocks* parents = started_clocks) {
    parents->wall.mutex().unlock();
    started_clocks = new ProcessClocks{WallClock::continuing(parents->wall)};
  }
  --simulator_depth;
}

ProcessClocks* start_clocks() {
  static std::once_flag once;
  std::call_once(once, [] {
    started_clocks = new ProcessClocks{};
    ::pthread_atfork(before_fork, continue_in_parent, continue_in_child);
  });
  return started_clocks;
}

}  // namespace

bool is_programs_code() { return simulator_depth == 0; }

ProcessClocks* process_clocks() { return started_clocks; }

Duration now() {
  ProcessClocks* clocks = started_clocks;
  return clocks != nullptr ? clocks->wall.now() : real_time(CLOCK_MONOTONIC);
}

void advance(Duration simulated) {
  if (ProcessClocks* clocks = started_clocks) {
    clocks->wall.advance(simulated);
    clocks->sleepers.await_those_due(clocks->wall.now());
  }
}

void take_back_to(Duration time) {
  if (ProcessClocks* clocks = started_clocks) {
    const RealClocks real;
    clocks->wall.take_back_to(time);
  }
}

void share_with_other_processes() {
  SharedTime* const shared = SharedTime::of_run();
  if (ProcessClocks* clocks = started_clocks; clocks != nullptr && shared != nullptr) {
    const RealClocks real;
    clocks->wall.share(*shared);
  }
}

void switch_off() {
  if (ProcessClocks* clocks = start_clocks()) {
    const std::scoped_lock no_fork(clocks->wall.mutex());
    started_clocks = nullptr;
  }
}

RealClocks::RealClocks() { ++simulator_depth; }

RealClocks::~RealClocks() { --simulator_depth; }

// The wall clock stops first and starts last, so that it does not show the bookkeeping.
SimulatorWork::SimulatorWork() : is_hidden_(simulator_depth == 1 && start_clocks() != nullptr) {
  if (ProcessClocks* clocks = started_clocks; clocks != nullptr && is_hidden_) {
    excuse_preemption(clocks->wall);
    end_stretch_beside_work();
    clocks->wall.hold();
    start_ = clocks->wall.now();
    clocks->cpu.hide_this_thread();
  }
}

SimulatorWork::~SimulatorWork() {
  forget_vain_polls();
  if (ProcessClocks* clocks = started_clocks; clocks != nullptr && is_hidden_) {
    const Duration spun = spins_ ? clocks->wall.now() - start_ : Duration{};
    const Grace for_caches{clocks->cpu.show_this_thread(spun)};
    clocks->wall.release(leaves_work_ ? begin_stretch_beside_work(clocks->wall) : for_caches);
  }
}

void adopt_this_thread() {
  ::pthread_setname_np(::pthread_self(), kAdoptedThreadName);
  ++simulator_depth;
  if (ProcessClocks* clocks = started_clocks) {
    clocks->cpu.hide_this_thread();
  }
}

HeldClock::HeldClock() {
  if (ProcessClocks* clocks = started_clocks) {
    const RealClocks real;
    clocks->wall.hold();
  }
}

HeldClock::~HeldClock() {
  if (ProcessClocks* clocks = started_clocks) {
    const RealClocks real;
    clocks->wall.release({});
  }
}

RunningClock::RunningClock() {
  if (ProcessClocks* clocks = started_clocks) {
    const RealClocks real;
    clocks->wall.overrule_holds(1);
  }
}

RunningClock::~RunningClock() {
  if (ProcessClocks* clocks = started_clocks) {
    const RealClocks real;
    clocks->wall.overrule_holds(-1);
  }
}

void tell_of_sleeps(SleepListener& listener) {
  if (ProcessClocks* clocks = started_clocks) {
    clocks->listener = &listener;
  }
}

void tell_of_next_reading() {
  if (ProcessClocks* clocks = started_clocks) {
    clocks->tells_of_reading = true;
  }
}

bool is_anyone_asleep() {
  const ProcessClocks* clocks = started_clocks;
  return clocks != nullptr && clocks->sleepers.has_recent_nap();
}

}  // namespace weft::cuda::clocks
