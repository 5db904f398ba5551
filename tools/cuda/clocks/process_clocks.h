// What the stand-ins for the C library's functions share.
#pragma once

#include "tools/cuda/clocks/beside_work.h"
#include "tools/cuda/clocks/cpu_clocks.h"
#include "tools/cuda/clocks/sleepers.h"
#include "tools/cuda/clocks/wall_clock.h"

namespace weft::cuda::clocks {

struct ProcessClocks {
  WallClock wall{};
  CpuClocks cpu{};
  Sleepers sleepers{};
  std::atomic<SleepListener*> listener = nullptr;
  std::atomic<bool> tells_of_reading = false;

  /// For the program.
  Duration read_wall(clockid_t clock) {
    if (SleepListener* told = listener;
        told != nullptr && tells_of_reading && tells_of_reading.exchange(false)) {
      told->on_reading();
    }
    excuse_preemption(wall);
    return wall.read(clock);
  }
};

/// Null while the program has the real clocks.
ProcessClocks* process_clocks();
/// False on a thread that is doing the simulator's work.
bool is_programs_code();

/// Null if the caller is to see the real clocks.
inline ProcessClocks* callers_clocks() { return is_programs_code() ? process_clocks() : nullptr; }

/// What a wall clock shows to the caller.
inline Duration time_on(clockid_t clock) {
  ProcessClocks* clocks = callers_clocks();
  return clocks != nullptr ? clocks->read_wall(clock) : real_time(clock);
}

/// How long a thread that waits for a time may go without looking at the clock.
inline Duration longest_nap() {
  const ProcessClocks* clocks = process_clocks();
  if (clocks == nullptr) {
    return Duration::max();
  }
  return clocks->wall.is_held() ? Duration{Sleepers::kLongestNap} / 10 : Sleepers::kLongestNap;
}

/// As `clock_gettime`.
int read_clock(clockid_t clock, timespec* time);

/// This thread has done something else than to poll.
void forget_vain_polls();

/// Whether this thread has read a clock since it last asked.
bool has_read_a_clock();

}  // namespace weft::cuda::clocks
