#pragma once

#include <chrono>

#include "sim/report/result.h"
#include "sim/runtime/machine.h"
#include "tools/cli/cli.h"

namespace weft::cli {

/// Whether a stop was requested since this was last asked.
bool take_stop_request();

/// Watches a command from its start: shows progress on a terminal, notices a request to stop, and
/// measures what the command costs on this computer.
class Monitor {
 public:
  explicit Monitor(const Console& console);
  ~Monitor() { clear_line(); }
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  /// Throws LimitError if a stop was requested.
  void update(const Progress& progress);
  /// Shows this text at once, in place of the last.
  void show(const std::string& text);
  void clear_line();

  [[nodiscard]] HostUsage usage() const;

 private:
  using WallClock = std::chrono::steady_clock;

  const Console& console_;
  WallClock::time_point start_ = WallClock::now();
  WallClock::time_point last_shown_ = start_;
  double start_cpu_seconds_;
  std::string line_;
};

}  // namespace weft::cli
