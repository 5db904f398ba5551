#include "tools/cuda/clocks/beside_work.h"

#include <sys/resource.h>

#include <optional>

namespace weft::cuda::clocks {
namespace {

constexpr Duration kLength = std::chrono::microseconds{200};

struct Stretch {
  Duration shown_at_start;
  Duration cpu_at_start;
  std::int64_t blocks_at_start;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local std::optional<Stretch> stretch;

std::int64_t blocks_of_this_thread() {
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

}  // namespace

Grace begin_stretch_beside_work(WallClock& wall) {
  stretch = {wall.now(), real_time(CLOCK_THREAD_CPUTIME_ID), blocks_of_this_thread()};
  return {kLength, true};
}

void excuse_preemption(WallClock& wall) {
  if (!stretch || wall.is_in_lasting_grace()) {
    return;
  }
  const RealClocks real;
  wall.hold();
  const Duration left = kLength - (real_time(CLOCK_THREAD_CPUTIME_ID) - stretch->cpu_at_start);
  if (left > Duration{} && blocks_of_this_thread() == stretch->blocks_at_start) {
    wall.take_back_to(stretch->shown_at_start);
    wall.release({left, true});
  } else {
    stretch.reset();
    wall.release({});
  }
}

void end_stretch_beside_work() { stretch.reset(); }

}  // namespace weft::cuda::clocks
