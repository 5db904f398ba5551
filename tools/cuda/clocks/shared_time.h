#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>

#include "tools/cuda/clocks/program_clock.h"

#pragma GCC visibility push(default)

namespace weft::cuda::clocks {

/// What the processes of one run have of time in common. It lies in a file that all of them map,
/// and starts as zeros. Any may die at any moment, so it has no lock.
class SharedTime {
 public:
  /// Null outside `weftsim exec`.
  static SharedTime* of_run();

  /// Real time, but for the times in which any process has held it.
  [[nodiscard]] Duration running() const;
  /// Each process has one hold at most. That of one which has died is for another to end.
  void hold(pid_t process, bool holds);
  [[nodiscard]] Duration simulated() const { return simulated_; }
  void add_simulated(Duration time) { simulated_ = simulated_.load() + time; }

  // Only the process that has the machine uses these.
  void note_company() { has_company_ = true; }
  void note_calls(bool are_under_way);
  /// Has all that nap in `poll_in_vain` look again. Returns how many they are.
  unsigned wake_pollers();
  /// How many naps have begun.
  [[nodiscard]] unsigned naps() const { return naps_; }
  /// It changes whenever one of them finds what it has polled for.
  [[nodiscard]] unsigned finds() const { return finds_; }

  /// For how long, in real time, no process has been in a call.
  [[nodiscard]] Duration silence() const;
  /// While another process is in a call, it naps instead of spinning, and returns true. So the
  /// machine can tell that it waits, and has the cores.
  bool poll_in_vain();
  void note_find() { ++finds_; }

 private:
  /// Above the number of holds: its lead over `origin_` while there are any, and else over real
  /// time.
  std::atomic<std::int64_t> running_;
  std::atomic<Duration> origin_;
  std::atomic<Duration> simulated_;
  std::array<std::atomic<pid_t>, 255> holders_;
  std::atomic<Duration> quiet_since_;
  std::atomic<bool> has_company_;
  std::atomic<unsigned> round_;
  std::atomic<unsigned> nappers_;
  std::atomic<unsigned> naps_;
  std::atomic<unsigned> finds_;
};

}  // namespace weft::cuda::clocks

#pragma GCC visibility pop
