// A job array whose tasks record their points in the shared folder, just as local jobs do.
#include <fmt/format.h>

#include <list>
#include <numeric>
#include <thread>

#include "sim/os/environment.h"
#include "sim/report/json.h"
#include "tools/sweep/points/job_array.h"
#include "tools/sweep/points/point_runner.h"
#include "tools/sweep/points/process.h"

namespace weft::sweep {
namespace {

/// Once the array has ended.
PointOutcome final_outcome(const PointFolder& folder, const Path& log) {
  // Opening the folder makes an NFS client forget that the outcome was missing a moment ago.
  std::error_code unreadable;
  const std::filesystem::directory_iterator opened(folder.path(), unreadable);
  if (const auto outcome = folder.outcome()) {
    return *outcome;
  }
  return {PointStatus::Lost,
          std::filesystem::exists(log, unreadable)
              ? fmt::format("its Slurm task ended early; {} says: {}", log.string(),
                            last_line_of(read_text(log, Bytes::never())))
              : "its Slurm task left no log; it was cancelled, or its node cannot write to " +
                    log.parent_path().string()};
}

}  // namespace

void check_for_slurm() {
  for (const char* command : {"sbatch", "squeue", "scancel"}) {
    if (!find_executable(command)) {
      throw InputError(fmt::format(
          "--executor slurm needs {} on the PATH; without Slurm, use --executor local", command));
    }
  }
}

void run_on_slurm(const std::vector<PendingPoint>& points, const SlurmOptions& options,
                  const Observer& observer) {
  for (const PendingPoint& point : points) {
    observer.on_wait();
    point.folder.write_job(*point.job);
  }
  JobArray array(options, observer.on_wait);
  array.submit(points);
  std::list<std::size_t> waiting(points.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  // Controller and file system are shared, so the pauses grow, from 0.1 s to 10 s.
  for (unsigned round = 0; !waiting.empty(); ++round) {
    for (unsigned tenth = 0; tenth <= std::min(round / 2, 99U); ++tenth) {
      observer.on_wait();
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
    }
    const bool is_queued = array.is_queued();  // First, or a point could end unseen in between.
    waiting.remove_if([&](std::size_t index) {
      if (!is_queued) {
        observer.on_end(index, final_outcome(points[index].folder, array.log_of(index)));
        return true;
      }
      // A lost point runs again if Slurm requeues its task.
      const auto outcome = points[index].folder.outcome();
      if (!outcome || outcome->status == PointStatus::Lost) {
        return false;
      }
      observer.on_end(index, *outcome);
      return true;
    });
  }
  array.mark_done();
}

void run_slurm_task(const Path& list, unsigned task, const std::function<bool()>& should_stop) {
  std::vector<std::string> folders;
  try {
    Json::parse(read_text(list, 16_MiB)).at("tasks").at(task).get_to(folders);
  } catch (const Json::exception&) {
    throw InputError(fmt::format("{} has no task {}", list.string(), task));
  }
  // Not every cluster keeps a task to the cores that it has asked for.
  const char* const cores = std::getenv("SLURM_CPUS_PER_TASK");
  const unsigned threads = cores != nullptr ? parse<unsigned>(cores) : 1;
  for (const std::string& folder : folders) {
    if (!should_stop()) {
      run_point(PointFolder{(list.parent_path() / folder).lexically_normal()}, threads,
                should_stop);
    }
  }
}

}  // namespace weft::sweep
