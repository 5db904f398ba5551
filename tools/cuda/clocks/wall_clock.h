#pragma once

#include <array>
#include <mutex>

#include "tools/cuda/clocks/c_library.h"
#include "tools/cuda/clocks/shared_time.h"

namespace weft::cuda::clocks {

/// Real time after a call that the clock does not show.
struct Grace {
  Duration length{};
  bool lasts = false;  ///< Otherwise a reading ends it.
};

/// The time that has passed for the program. It runs with real time unless it is held.
///
/// Readers hardly ever take the lock, so that threads do not slow each other.
class WallClock {
 public:
  /// Starts at the real time.
  WallClock();
  /// Starts where the other is, and runs.
  static WallClock continuing(WallClock& other) { return {other.leads_, other.now()}; }

  /// Whether the clock tells the time, as opposed to a CPU's use or nothing.
  static bool covers(clockid_t clock);

  /// For the simulator: `take_back_to` may yet undo it.
  [[nodiscard]] Duration now() { return look(Duration::min()); }
  /// If it has, it never goes back before that time.
  [[nodiscard]] bool has_reached(Duration time) { return look(time) >= time; }
  /// All of Linux's wall clocks keep the distances that they had at the start.
  [[nodiscard]] Duration read(clockid_t clock) {
    return look(Duration::max()) + leads_.at(static_cast<std::size_t>(clock));
  }
  /// Or may be, by another process.
  [[nodiscard]] bool is_held() const { return is_held_ || shared_.load() != nullptr; }

  /// Keeps it from changing its pace, as a fork needs.
  std::mutex& mutex() { return mutex_; }

  /// From now on, all the run's processes that do this hold and advance each other's clocks.
  void share(SharedTime& shared);
  void advance(Duration time);
  /// Drops the real time since then, as far as the program cannot have seen it.
  void take_back_to(Duration time);
  void hold();
  /// After the last hold the clock stands still for the grace.
  void release(Grace grace);
  [[nodiscard]] bool is_in_lasting_grace() const {
    const Duration end = grace_end_;
    return end != Duration{} && grace_lasts_ && source() < end;
  }
  /// Changes a count. While that is above zero, holds have no effect.
  void overrule_holds(int change);

 private:
  using Leads = std::array<Duration, CLOCK_TAI + 1>;

  WallClock(const Leads& leads, Duration start)
      : leads_(leads), base_(start - real_time(CLOCK_MONOTONIC)) {}

  /// What it runs with while it is not held.
  [[nodiscard]] Duration source() const {
    return follows_shared_ ? shared_.load()->running() : real_time(CLOCK_MONOTONIC);
  }
  [[nodiscard]] Duration shared_jumps() const {
    const SharedTime* const shared = shared_;
    return shared != nullptr ? shared->simulated() : Duration{};
  }
  /// The time, which is final up to `kept`.
  Duration look(Duration kept);
  void keep(Duration time);
  void update(Duration jump, Grace grace = {}, Duration latest = Duration::max());

  Leads leads_{};
  std::mutex mutex_;
  int holds_ = 0;
  int overrulings_ = 0;
  SharedTime* joined_ = nullptr;
  bool holds_shared_ = false;
  /// Odd while the next six change.
  std::atomic<unsigned> version_ = 0;
  std::atomic<SharedTime*> shared_ = nullptr;
  std::atomic<bool> follows_shared_ = false;
  std::atomic<bool> is_held_ = false;
  /// The time itself while the clock is held, and else its lead over its source; both without
  /// shared jumps.
  std::atomic<Duration> base_{};
  /// In its source's time. Zero unless the clock is held for a grace.
  std::atomic<Duration> grace_end_{};
  std::atomic<bool> grace_lasts_ = false;
  /// What the program has seen, or the simulation has reached.
  std::atomic<Duration> kept_{};
};

}  // namespace weft::cuda::clocks
