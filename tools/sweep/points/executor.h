// Where points run: on this computer, or on a cluster.
#pragma once

#include <functional>

#include "tools/sweep/points/point_folder.h"

namespace weft::sweep {

struct PendingPoint {
  PointFolder folder;
  const Job* job;
};

/// The executor calls both on the caller's thread. If either throws, running points are stopped.
struct Observer {
  /// Once for each point, with its place among the pending ones.
  std::function<void(std::size_t, const PointOutcome&)> on_end;
  /// Many times a second.
  std::function<void()> on_wait;
};

/// Throws InputError if files cannot be written.
void run_locally(const std::vector<PendingPoint>& points, unsigned jobs, const Observer& observer);

struct SlurmOptions {
  Path folder;  ///< For the script, the lists of tasks and their logs.
  std::optional<unsigned> jobs;
  std::vector<std::string> sbatch_options;
};

/// Throws InputError unless Slurm's commands are on the PATH.
void check_for_slurm();
/// Submits one job array, and waits for it. Throws InputError if Slurm refuses it.
void run_on_slurm(const std::vector<PendingPoint>& points, const SlurmOptions& options,
                  const Observer& observer);
/// What one of that array's tasks does.
void run_slurm_task(const Path& list, unsigned task, const std::function<bool()>& should_stop);

}  // namespace weft::sweep
