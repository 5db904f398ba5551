#pragma once

#include <chrono>
#include <map>

#include "sim/os/process_tree.h"
#include "tools/cuda/clocks/shared_time.h"
#include "tools/cuda/core/machine/host_process.h"
#include "tools/cuda/core/machine/turns.h"
#include "tools/cuda/core/report/reporter.h"

namespace weft::cuda {

/// Tells whether each of a run's processes is in a call, or waits for something else.
///
/// Linux wakes a blocked thread before the call that unblocks it returns, so one that is still
/// blocked has no call coming. One that spins as MPI does is made to nap, and is woken a few times
/// to look again. Any other spin looks like work, for which the machine waits only so long.
class RunProcesses final : public Turns::Company {
 public:
  /// `program` is the process that `weftsim exec` has started.
  RunProcesses(pid_t program, std::function<Time()> now, Reporter& reporter);

  void join(pid_t process, HostProcess& host);
  void leave(pid_t process, const HostProcess& host);
  /// Those that have joined and not left.
  [[nodiscard]] std::size_t users() const { return users_.size(); }
  /// Whether any of them is another than this one.
  [[nodiscard]] bool has_guests() const { return users_.size() > users_.count(::getpid()); }
  /// The machine is not to pass that time until the process has made a call. Its clock has `left`
  /// to go.
  void expect_waking(pid_t process, Time time, clocks::Duration left);
  [[nodiscard]] bool has_sleeper() const;
  /// Whether anything but a call that has begun may yet change what the GPUs wait for.
  bool may_act(bool shares_memory);

  [[nodiscard]] Time now() const override { return now_(); }
  bool has_settled(const std::set<pid_t>& in_calls, bool is_first_look) override;
  [[nodiscard]] Time next_waking(const std::set<pid_t>& in_calls) const override;
  void note_call(pid_t process, bool is_unforeseen) override;

 private:
  using WallClock = std::chrono::steady_clock;

  struct Waking {
    Time time;
    clocks::Duration on_clock;  ///< The shared one.
    std::optional<WallClock::time_point> due_since{};
  };
  struct User {
    HostProcess* host;
    std::optional<Waking> waking{};
  };
  struct Seen {
    std::uint64_t progress = 0;  ///< It changes when the process has run.
    std::optional<std::chrono::nanoseconds> running_since{};  ///< In its CPU time.
    bool is_passed_over = false;
  };
  /// In which all that poll look once more.
  struct Round {
    unsigned number = 0;
    unsigned naps_before = 0;
    unsigned pollers = 0;
    unsigned quiet_looks = 0;  ///< In a row, at which every thread was blocked.
  };

  [[nodiscard]] bool is_alone() const;
  bool are_at_rest(const std::set<pid_t>& in_calls);
  /// Since this was last asked.
  bool has_run(pid_t process);
  bool is_blocked(pid_t process);
  bool is_late_in_waking(User& user);

  pid_t program_;
  std::function<Time()> now_;
  Reporter& reporter_;
  clocks::SharedTime& shared_;
  ProcessTree tree_;
  std::map<pid_t, User> users_;
  std::map<pid_t, Seen> seen_;
  std::chrono::nanoseconds patience_ = std::chrono::seconds{2};
  Round round_;
  unsigned finds_ = 0;
};

}  // namespace weft::cuda
