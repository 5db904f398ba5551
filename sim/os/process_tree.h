// What Linux tells of other processes.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// What a process's threads are doing.
struct ThreadsState {
  bool is_running = false;  ///< Whether any has a core, or waits for one or for a disk.
  /// It changes whenever one has run, and blocked again.
  std::uint64_t switches = 0;
};

/// Leaves out the threads of that name. None once the process has ended.
std::optional<ThreadsState> threads_of(pid_t process, std::string_view left_out);
std::chrono::nanoseconds cpu_time_of_process(pid_t process);
/// As NAME=VALUE, when it started.
std::vector<std::string> environment_of(pid_t process);
std::vector<pid_t> all_processes();

/// A process and its descendants.
class ProcessTree {
 public:
  explicit ProcessTree(pid_t root) : parents_{{root, 0}} {}

  /// Finds those that have started since, and returns whether there are any. It costs next to
  /// nothing if no process or thread has.
  bool grow();
  /// For one whose parent may have ended before it was seen.
  void add(pid_t process) { parents_.try_emplace(process, 0); }
  void remove(pid_t process) { parents_.erase(process); }

  /// Each with its parent.
  [[nodiscard]] const std::map<pid_t, pid_t>& members() const { return parents_; }

 private:
  std::map<pid_t, pid_t> parents_;
  std::optional<pid_t> newest_seen_;  ///< Of the whole computer.
};

}  // namespace weft
