// The C library's ways of reading a clock. It does not call one through another, so each is here.
#include <sys/timeb.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include <utility>

#include "tools/cuda/clocks/process_clocks.h"

namespace weft::cuda::clocks {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local bool has_read = false;

std::clock_t ticks_in(Duration time) {
  return time / (Duration{std::chrono::seconds{1}} / ::sysconf(_SC_CLK_TCK));
}

}  // namespace

WEFT_STAND_IN(int, clock_gettime, clockid_t clock, timespec* time) {
  return read_clock(clock, time);
}

WEFT_STAND_IN(int, gettimeofday, timeval* time, void* zone) {
  const int result = WEFT_REAL(gettimeofday)(time, zone);
  if (result == 0 && time != nullptr && callers_clocks() != nullptr) {
    has_read = true;
    *time = to_timeval(time_on(CLOCK_REALTIME));
  }
  return result;
}

WEFT_STAND_IN(std::time_t, time, std::time_t* copy) {
  const std::time_t seconds = to_timespec(time_on(CLOCK_REALTIME)).tv_sec;
  if (copy != nullptr) {
    *copy = seconds;
  }
  return seconds;
}

WEFT_STAND_IN(int, timespec_get, timespec* time, int base) {
  return base == TIME_UTC && read_clock(CLOCK_REALTIME, time) == 0
             ? base
             : WEFT_REAL(timespec_get)(time, base);
}

WEFT_STAND_IN(int, ftime, timeb* time) {
  const timeval exact = to_timeval(time_on(CLOCK_REALTIME));
  *time = {exact.tv_sec, static_cast<std::uint16_t>(exact.tv_usec / 1000), 0, 0};
  return 0;
}

WEFT_STAND_IN(std::clock_t, clock) {
  timespec time{};
  return read_clock(CLOCK_PROCESS_CPUTIME_ID, &time) == 0
             ? duration_of(time) / (Duration{std::chrono::seconds{1}} / CLOCKS_PER_SEC)
             : -1;
}

WEFT_STAND_IN(int, getrusage, int who, rusage* usage) {
  const int result = WEFT_REAL(getrusage)(who, usage);
  if (ProcessClocks* clocks = callers_clocks(); clocks != nullptr && result == 0) {
    const CpuUse use = clocks->cpu.use_of(who);
    usage->ru_utime = to_timeval(use.user);
    usage->ru_stime = to_timeval(use.system);
  }
  return result;
}

// Its result counts from any fixed moment, which must be the same before and after the first call.
WEFT_STAND_IN(std::clock_t, times, tms* use) {
  WEFT_REAL(times)(use);
  if (ProcessClocks* clocks = callers_clocks(); clocks != nullptr && use != nullptr) {
    const CpuUse own = clocks->cpu.use_of(RUSAGE_SELF);
    const CpuUse children = clocks->cpu.use_of(RUSAGE_CHILDREN);
    *use = {ticks_in(own.user), ticks_in(own.system), ticks_in(children.user),
            ticks_in(children.system)};
  }
  return ticks_in(time_on(CLOCK_MONOTONIC));
}

// A child's CPU time goes to its parent's account when the parent collects it.
WEFT_STAND_IN(pid_t, waitpid, pid_t child, int* status, int options) {
  ProcessClocks* clocks = is_programs_code() ? nullptr : process_clocks();
  if (clocks == nullptr) {
    return WEFT_REAL(waitpid)(child, status, options);
  }
  const CpuUse before = real_use(RUSAGE_CHILDREN);
  const pid_t ended = WEFT_REAL(waitpid)(child, status, options);
  const CpuUse after = real_use(RUSAGE_CHILDREN);
  clocks->cpu.hide_children({after.user - before.user, after.system - before.system});
  return ended;
}

int read_clock(clockid_t clock, timespec* time) {
  ProcessClocks* clocks = time != nullptr ? callers_clocks() : nullptr;
  std::optional<Duration> shown;
  if (clocks != nullptr) {
    has_read = true;
    shown = WallClock::covers(clock) ? clocks->read_wall(clock) : clocks->cpu.read(clock);
  }
  if (!shown) {
    return WEFT_REAL(clock_gettime)(clock, time);
  }
  *time = to_timespec(*shown);
  return 0;
}

bool has_read_a_clock() { return std::exchange(has_read, false); }

Duration real_time(clockid_t clock) {
  timespec time{};
  WEFT_REAL(clock_gettime)(clock, &time);
  return duration_of(time);
}

CpuUse real_use(int who) {
  rusage usage{};
  WEFT_REAL(getrusage)(who, &usage);
  return {duration_of(usage.ru_utime), duration_of(usage.ru_stime)};
}

}  // namespace weft::cuda::clocks
