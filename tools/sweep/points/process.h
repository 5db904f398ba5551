// Running a child process to its end, with an eye on its output and on the wish to stop it.
#pragma once

#include <csignal>
#include <functional>

#include "sim/core/files.h"

namespace weft::sweep {

struct ProcessSpec {
  std::vector<std::string> words;  ///< The program's name or path, and its arguments.
  Path folder;
  /// Gets its standard output and error as they come.
  std::function<void(std::string_view)> on_output;
  /// Is asked many times a second.
  std::function<bool()> should_stop = [] { return false; };
  int stop_signal = SIGTERM;  ///< SIGKILL follows soon after.
  /// Changes to what it inherits: NAME=VALUE sets a variable, and NAME alone removes it.
  std::vector<std::string> environment{};
};

struct ProcessEnd {
  enum class Kind { Exited, Signalled, Stopped };

  Kind kind;
  int number;  ///< The exit status, or the signal.
};

/// Waits for it to end. All that it has started ends with it, and it ends if this process dies.
/// Throws LimitError if it cannot be started.
ProcessEnd run_process(const ProcessSpec& spec);

/// The last line that is not blank.
std::string_view last_line_of(std::string_view output);

}  // namespace weft::sweep
