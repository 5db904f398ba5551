#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>

namespace weft::cuda {

/// What Linux can tell of the program's threads, other than the one that asks.
class OtherThreads {
 public:
  /// For those in a call. The simulator's own threads never count.
  void leave_out(pid_t thread) { left_out_.insert(thread); }
  void count_again(pid_t thread) { left_out_.erase(thread); }

  [[nodiscard]] std::size_t count() const { return cpu_times().size(); }
  /// False if each is blocked until another thread does something. One that computes, sleeps, waits
  /// with a time limit or reads a file may yet act by itself. So may one that waits for a child,
  /// unless the children `are_accounted_for`.
  [[nodiscard]] bool may_act(bool are_accounted_for = false) const;
  /// Those that have a core or wait for one, each with the CPU time that it has really used, in ns.
  [[nodiscard]] std::map<pid_t, std::int64_t> running() const;

 private:
  [[nodiscard]] std::map<pid_t, std::int64_t> cpu_times() const;

  std::set<pid_t> left_out_;
};

/// What a thread of this process has really used, in ns.
std::int64_t cpu_time_of(pid_t thread);

// Either could write to the process's memory.
bool has_children();
bool has_handled_alarm();

}  // namespace weft::cuda
