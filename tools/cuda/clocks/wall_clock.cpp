#include "tools/cuda/clocks/wall_clock.h"

#include <unistd.h>

#include <thread>
#include <utility>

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
    if (grace_end_.load() != Duration{} && !is_in_lasting_grace()) {
      const RealClocks for_signal_handlers;
      advance({});
    }
    const unsigned version = version_;
    Duration time = base_.load() + shared_jumps() + (is_held_ ? Duration{} : source());
    // Another process may stop the source a moment before what this one has just seen of it.
    time = follows_shared_ ? std::max(time, kept_.load()) : time;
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

void WallClock::share(SharedTime& shared) {
  const std::scoped_lock lock(mutex_);
  joined_ = &shared;
  update({});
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

void WallClock::release(Grace grace) {
  const std::scoped_lock lock(mutex_);
  --holds_;
  update({}, grace);
}

void WallClock::overrule_holds(int change) {
  const std::scoped_lock lock(mutex_);
  overrulings_ += change;
  update({});
}

void WallClock::update(Duration jump, Grace grace, Duration latest) {
  const bool has_holds = holds_ > 0 && overrulings_ <= 0;
  const bool starts_grace = is_held_ && !has_holds && grace.length != Duration{};
  ++version_;
  Duration running = source();
  Duration jumped = shared_jumps();
  Duration time = base_.load() + jumped + jump + (is_held_ ? Duration{} : running);
  if (const Duration grace_end = grace_end_; grace_end != Duration{}) {
    time += std::max(running - grace_end, Duration{});
  }
  time = std::max(std::min(time, latest), kept_.load());
  if (jump != Duration{}) {
    keep(time);
  }
  if (joined_ != nullptr) {
    jumped = (shared_.exchange(joined_) == nullptr ? joined_->simulated() : jumped) + jump;
    if (jump != Duration{}) {
      joined_->add_simulated(jump);
    }
    if (std::exchange(holds_shared_, has_holds) != has_holds) {
      joined_->hold(::getpid(), has_holds);
    }
    follows_shared_ = overrulings_ <= 0;
    running = source();
  }
  is_held_ = has_holds || starts_grace;
  base_ = time - jumped - (is_held_ ? Duration{} : running);
  grace_end_ = starts_grace ? running + grace.length : Duration{};
  grace_lasts_ = grace.lasts;
  ++version_;
}

}  // namespace weft::cuda::clocks
