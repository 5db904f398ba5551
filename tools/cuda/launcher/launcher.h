#pragma once

#include <string>
#include <vector>

#include "sim/os/child_process.h"
#include "sim/report/result.h"

namespace weft::cuda::launcher {

/// How a process ended, and what it cost.
struct Ending {
  int exit_code = 0;
  int signal = 0;  ///< The one that ended it, if any did.
  HostUsage usage;

  /// As a shell has it.
  [[nodiscard]] int status() const { return signal != 0 ? 128 + signal : exit_code; }
  [[nodiscard]] std::string text() const;
};

/// Runs a user's program, which gets the signals that ask this process to stop. Throws InputError
/// if it cannot start.
Ending run_to_end(const ChildProcess::Setup& setup,
                  const std::function<void(pid_t)>& on_start = nullptr);
/// The same for a program with the `stand_in_environment`, all of whose processes get one machine.
/// Unless it ends well, all that it has started ends with it.
Ending run_on_machine(const ChildProcess::Setup& setup, const Path& exchange);

/// Under which a program uses the stand-in for libcudart, which finds its request in `exchange`.
std::vector<std::string> stand_in_environment(const Path& exchange, bool follows_ranges);

}  // namespace weft::cuda::launcher
