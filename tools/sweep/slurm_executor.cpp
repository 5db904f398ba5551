// A job array whose tasks record their points in the shared folder, just as local jobs do.
#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <list>
#include <numeric>
#include <thread>

#include "sim/core/digest.h"
#include "sim/core/text.h"
#include "sim/report/json.h"
#include "tools/program/environment.h"
#include "tools/sweep/executor.h"
#include "tools/sweep/point_runner.h"
#include "tools/sweep/process.h"

namespace weft::sweep {
namespace {

/// Within Slurm's default MaxArraySize. Beyond it, a task takes several points.
constexpr std::size_t kMostTasks = 1000;
constexpr unsigned kMostUnansweredQueries = 10;

// Paths come as arguments, so the shell never reads them as code.
constexpr std::string_view kTaskScript =
    "#!/bin/sh\nexec \"$1\" sweep \"$2\" --slurm-task \"$SLURM_ARRAY_TASK_ID\"\n";

std::string short_digest(std::string_view text) {
  return digest_of(std::as_bytes(std::span{text})).substr(0, 12);
}

/// Returns what the command printed. Throws InputError if it failed.
std::string ask_slurm(const std::string& command, std::vector<std::string> words,
                      const Path& folder) {
  words.insert(words.begin(), command);
  std::string output;
  const ProcessEnd end =
      run_process({words, folder, [&](std::string_view piece) { output += piece; }});
  if (end.kind != ProcessEnd::Kind::Exited || end.number != 0) {
    throw InputError(fmt::format("{} failed: {}", command, trim(output)));
  }
  return output;
}

/// It is cancelled with this object, unless it is known to have no work left.
class JobArray {
 public:
  JobArray(const std::vector<PendingPoint>& points, const SlurmOptions& options)
      : folder_(options.folder),
        name_("--name=weftsim-" + short_digest(folder_.string())),
        tasks_(std::min(points.size(), kMostTasks)) {
    Json tasks = Json::array();
    for (std::size_t index = 0; index < points.size(); ++index) {
      tasks[index % tasks_].push_back(points[index].folder.path().lexically_relative(folder_));
    }
    const std::string list = json_text({{"schema", kSweepVersion}, {"tasks", tasks}});
    const Path list_file = folder_ / fmt::format("tasks-{}.json", short_digest(list));
    make_folder(folder_);
    write_file(list_file, list);
    write_file(folder_ / "task.sh", kTaskScript);

    // A killed sweep leaves its array behind. Its running tasks may go on: each holds its point.
    ask_slurm("scancel", {name_, user_, "--state=PENDING"}, folder_);
    std::vector<std::string> words = options.sbatch_options;
    words.insert(words.end(),
                 {"--parsable", "--job-" + name_.substr(2),
                  "--output=" + boost::replace_all_copy(folder_.string(), "%", "%%") + "/%A_%a.log",
                  fmt::format("--array=0-{}{}", tasks_ - 1,
                              options.jobs ? fmt::format("%{}", *options.jobs) : ""),
                  "task.sh", program_directory() / "weftsim", list_file});
    id_ = split(last_line_of(ask_slurm("sbatch", words, folder_)), ';').front();
  }

  ~JobArray() {
    try {
      if (!is_done_) {
        ask_slurm("scancel", {name_, user_}, folder_);
      }
    } catch (const Error&) {
      return;  // The tasks then run on, and the next sweep finds their points.
    }
  }

  JobArray(const JobArray&) = delete;
  JobArray& operator=(const JobArray&) = delete;

  void mark_done() { is_done_ = true; }

  /// A controller that is restarting gets some time.
  bool is_queued() {
    try {
      const std::string ids =
          ask_slurm("squeue", {name_, user_, "--noheader", "--format=%F"}, folder_);
      unanswered_ = 0;
      return std::ranges::count(words(ids), id_) != 0;
    } catch (const InputError&) {
      if (++unanswered_ == kMostUnansweredQueries) {
        throw;
      }
      return true;
    }
  }

  [[nodiscard]] PointOutcome loss_of(std::size_t point) const {
    const Path log = folder_ / fmt::format("{}_{}.log", id_, point % tasks_);
    std::error_code unreadable;
    return {PointStatus::Lost,
            std::filesystem::exists(log, unreadable)
                ? fmt::format("its Slurm task ended early; {} says: {}", log.string(),
                              last_line_of(read_text(log, Bytes::never())))
                : "its Slurm task left no log; it was cancelled, or its node cannot write to " +
                      folder_.string()};
  }

 private:
  Path folder_;
  std::string name_;
  std::string user_ = fmt::format("--user={}", ::getuid());
  std::size_t tasks_;
  std::string id_;
  unsigned unanswered_ = 0;
  bool is_done_ = false;
};

}  // namespace

void check_for_slurm() {
  for (const char* command : {"sbatch", "squeue", "scancel"}) {
    if (!program::find_executable(command)) {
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
  JobArray array(points, options);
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
      const auto outcome = points[index].folder.outcome();
      if (outcome || !is_queued) {
        observer.on_end(index, outcome ? *outcome : array.loss_of(index));
      }
      return outcome || !is_queued;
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
  for (const std::string& folder : folders) {
    if (!should_stop()) {
      run_point(PointFolder{(list.parent_path() / folder).lexically_normal()}, should_stop);
    }
  }
}

}  // namespace weft::sweep
