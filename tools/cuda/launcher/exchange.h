// What `weftsim exec` and the stand-in for libcudart tell each other, through files in one folder.
// Both are of the same build, and the files do not outlive the run.
#pragma once

#include "sim/config/settings.h"
#include "sim/os/worker_pool.h"
#include "sim/runtime/activity.h"
#include "tools/cuda/launcher/exchange_names.h"
#include "tools/live/status.h"

namespace weft::cuda::launcher {

struct Request {
  std::vector<Setting> settings;  ///< With presets expanded.
  std::map<std::string, std::vector<std::string>> options{};
  std::string title;
  std::string timing{};  ///< For a trace.
  bool simulates_host_clock = true;
  bool wants_progress = false;

  [[nodiscard]] Settings all_settings() const {
    Settings all;
    for (const Setting& setting : settings) {
      all.set(setting);
    }
    return all;
  }
};

/// What one process has done so far.
struct Report {
  Activity activity;
  /// Anything but success overrules the program's own status.
  ExitStatus status = ExitStatus::Success;
  bool is_repeatable = true;
  bool is_complete = false;  ///< Whether nothing was simulated after it.
  WorkerPool::Usage workers{};
  bool is_of_guest = false;  ///< Then another process has the machine, and this has only findings.
};

// All of these throw InputError.
void write_request(const Path& folder, const Request& request);
Request read_request(const Path& folder);
/// Replaces this process's earlier report.
void write_report(const Path& folder, const Report& report);
/// Replaces that of any process.
void write_progress(const Path& folder, const live::RunState& state);
/// None until there is any.
std::optional<live::RunState> read_progress(const Path& folder);
/// One for each process that made a CUDA call, the latest last.
std::vector<Report> read_reports(const Path& folder);

}  // namespace weft::cuda::launcher
