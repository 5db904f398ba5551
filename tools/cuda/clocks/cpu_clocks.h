#pragma once

#include <sys/resource.h>

#include <map>
#include <mutex>
#include <optional>

#include "tools/cuda/clocks/c_library.h"

namespace weft::cuda::clocks {

/// CPU time, in a process or in one of its threads, in the two parts that `getrusage` has.
struct CpuUse {
  Duration user{};
  Duration system{};
};

/// What `getrusage` really says.
CpuUse real_use(int who);

/// The program's CPU time: what it really used, less the simulator's share, plus its waits in
/// calls.
class CpuClocks {
 public:
  CpuClocks() : early_system_time_(real_use(RUSAGE_SELF).system) {}

  /// What the calling thread uses between these two is the simulator's. `spun` counts instead.
  void hide_this_thread();
  /// Returns the grace: how much more is the simulator's, unless a clock is read before.
  Duration show_this_thread(Duration spun);
  /// For the tools that the simulator runs.
  void hide_children(CpuUse use);

  /// None unless it is the CPU clock of this process, or of a thread of it.
  std::optional<Duration> read(clockid_t clock);
  /// `who` is as for `getrusage`. Linux splits the time only by samples, too rough to take the
  /// simulator's share from, so all of it since the start counts as the user's.
  CpuUse use_of(int who);

 private:
  struct Account {
    Duration correction{};
    Duration shown_since{};  ///< On the thread's real clock.
    Duration grace{};
  };

  void correct(Account& account, Duration change);
  /// `real` is the thread's real time.
  void end_grace(Account& account, Duration real);
  Duration of_process();
  Duration of_thread(clockid_t thread);

  const Duration early_system_time_;
  std::mutex mutex_;
  /// Both by the threads' clocks. The first has their real times when they were hidden.
  std::map<clockid_t, Duration> hidden_since_;
  std::map<clockid_t, Account> accounts_;
  Duration total_correction_{};
  Duration latest_{};
  CpuUse hidden_children_;
};

}  // namespace weft::cuda::clocks
