#include "tools/cuda/clocks/wall_clock.h"

#include <thread>

namespace weft::cuda::clocks {
namespace {

/// Each wall clock, with the one whose time it shows. A coarse one may as well be exact.
constexpr std::array<std::pair<clockid_t, clockid_t>, 9> kWallClocks{
    {{CLOCK_MONOTONIC, CLOCK_MONOTONIC},
     {CLOCK_REALTIME, CLOCK_REALTIME},
     {CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC_RAW},
     {CLOCK_BOOTTIME, CLOCK_BOOTTIME},
     {CLOCK_TAI, CLOCK_TAI},
     {CLOCK_MONOTONIC_COARSE, CLOCK_MONOTONIC},
     {CLOCK_REALTIME_COARSE, CLOCK_REALTIME},
     {CLOCK_REALTIME_ALARM, CLOCK_REALTIME},
     {CLOCK_BOOTTIME_ALARM, CLOCK_BOOTTIME}}};

}  // namespace

WallClock::WallClock() {
  for (const auto& [clock, source] : kWallClocks) {
    Duration& lead = leads_.at(static_cast<std::size_t>(clock));
    if (clock != source) {
      lead = leads_.at(static_cast<std::size_t>(source));
    } else if (clock != CLOCK_MONOTONIC) {
      // In this order the lead errs on the large side, and the clock does not step back.
      const Duration monotonic = real_time(CLOCK_MONOTONIC);
      lead = real_time(clock) - monotonic;
    }
  }
}

bool WallClock::covers(clockid_t clock) {
  return std::ranges::any_of(kWallClocks, [&](const auto& wall) { return wall.first == clock; });
}

Duration WallClock::look(Duration kept) {
  for (;; std::this_thread::yield()) {
    if (grace_end_.load() != Duration{}) {
      const RealClocks for_signal_handlers;
      advance({});
    }
    const unsigned version = version_;
    const Duration time = base_.load() + (is_held_ ? Duration{} : real_time(CLOCK_MONOTONIC));
    if (version % 2 == 0 && version == version_) {
      keep(std::min(time, kept));
      // An update that starts later than this will see what was kept.
      if (version == version_) {
        return time;
      }
    }
  }
}

void WallClock::keep(Duration time) {
  Duration earlier = kept_;
  while (earlier < time && !kept_.compare_exchange_weak(earlier, time)) {
  }
}

void WallClock::advance(Duration time) {
  const std::scoped_lock lock(mutex_);
  update(time);
}

void WallClock::take_back_to(Duration time) {
  const std::scoped_lock lock(mutex_);
  update({}, {}, time);
}

void WallClock::hold() {
  const std::scoped_lock lock(mutex_);
  ++holds_;
  update({});
}

void WallClock::release(Duration grace) {
  const std::scoped_lock lock(mutex_);
  --holds_;
  update({}, grace);
}

void WallClock::overrule_holds(int change) {
  const std::scoped_lock lock(mutex_);
  overrulings_ += change;
  update({});
}

void WallClock::update(Duration jump, Duration grace, Duration latest) {
  const bool has_holds = holds_ > 0 && overrulings_ <= 0;
  const bool starts_grace = is_held_ && !has_holds && grace != Duration{};
  ++version_;
  const Duration real = real_time(CLOCK_MONOTONIC);
  Duration time = base_.load() + jump + (is_held_ ? Duration{} : real);
  if (const Duration grace_end = grace_end_; grace_end != Duration{}) {
    time += std::max(real - grace_end, Duration{});
  }
  time = std::max(std::min(time, latest), kept_.load());
  if (jump != Duration{}) {
    keep(time);
  }
  is_held_ = has_holds || starts_grace;
  base_ = is_held_ ? time : time - real;
  grace_end_ = starts_grace ? real + grace : Duration{};
  ++version_;
}

}  // namespace weft::cuda::clocks
