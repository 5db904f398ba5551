#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>

#include "tools/cuda/clocks/c_library.h"
#include "tools/cuda/clocks/program_clock.h"

namespace weft::cuda::clocks {

/// When the sleeps that are under way will end. A simulation can outrun real time, and this keeps
/// it from running past a thread that has yet to notice that its time is up.
class Sleepers {
 public:
  /// How long a sleeper may go without looking at the clock.
  static constexpr std::chrono::milliseconds kLongestNap{10};

  void add(Duration end) {
    const RealClocks real;
    const std::scoped_lock lock(mutex_);
    ends_.insert(end);
  }

  void remove(Duration end) {
    const RealClocks real;
    const std::scoped_lock lock(mutex_);
    ends_.extract(end);
    has_woken_.notify_all();
  }

  void note_nap() { last_nap_ = real_time(CLOCK_MONOTONIC); }
  /// Allows for a busy computer.
  [[nodiscard]] bool has_recent_nap() const {
    return real_time(CLOCK_MONOTONIC) - last_nap_.load() < 100 * kLongestNap;
  }

  /// Gives up on a sleeper that is late: a signal handler may have jumped out of its sleep.
  void await_those_due(Duration time) {
    const RealClocks real;
    std::unique_lock lock(mutex_);
    const auto none_is_due = [&] { return ends_.empty() || *ends_.begin() > time; };
    if (!none_is_due() && !has_woken_.wait_for(lock, 5 * kLongestNap, none_is_due)) {
      ends_.erase(ends_.begin(), ends_.upper_bound(time));
    }
  }

 private:
  std::atomic<Duration> last_nap_{};
  std::mutex mutex_;
  std::condition_variable has_woken_;
  std::multiset<Duration> ends_;
};

}  // namespace weft::cuda::clocks
