#include "tools/sweep/points/job_array.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "sim/core/digest.h"
#include "sim/core/text.h"
#include "sim/os/environment.h"
#include "sim/report/json.h"
#include "tools/sweep/points/process.h"

namespace weft::sweep {
namespace {

/// Within Slurm's default MaxArraySize. Beyond it, a task takes several points.
constexpr std::size_t kMostTasks = 1000;
constexpr unsigned kMostUnansweredQueries = 10;
/// Holds the cluster of the latest array, for the sweep that follows a killed one.
constexpr const char* kClusterFile = "cluster";
constexpr const char* kSharedLog = "tasks.log";

// Paths come as arguments, so the shell never reads them as code.
constexpr std::string_view kTaskScript =
    "#!/bin/sh\nexec \"$1\" sweep \"$2\" --slurm-task \"${SLURM_ARRAY_TASK_ID:-0}\"\n";

/// In any other state, such as SUSPENDED or REQUEUED, a task may yet run.
constexpr std::array<std::string_view, 10> kFinalStates{
    "BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};

std::string short_digest(std::string_view text) {
  return digest_of(std::as_bytes(std::span{text})).substr(0, 12);
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// What sbatch says at MaxJobCount, and then goes on trying for minutes.
bool says_queue_is_full(std::string_view reply) { return mentions(reply, "sleeping and retrying"); }

/// The limits are MaxArraySize, max_array_tasks, MaxJobCount and an account's or a QOS's
/// MaxSubmitJobs. Some depend on what else is queued, so only a refusal tells.
bool says_too_many_tasks(std::string_view reply) {
  return mentions(reply, "Invalid job array specification") || mentions(reply, "MaxSubmit") ||
         mentions(reply, "job submit limit") || says_queue_is_full(reply);
}

/// A backslash anywhere in a log's path stops Slurm from putting the task's number into it.
bool shares_one_log(const Path& folder) { return mentions(folder.native(), "\\"); }

std::string log_pattern(const Path& folder, bool is_array) {
  if (shares_one_log(folder)) {
    return boost::replace_all_copy((folder / kSharedLog).string(), "\\", "\\\\");
  }
  return boost::replace_all_copy(folder.string(), "%", "%%") +
         (is_array ? "/%A_%a.log" : "/%j_0.log");
}

/// The user's defaults that would hide the array from squeue or scancel, or keep sbatch from
/// returning; and the task number of an array that the sweep itself runs in.
std::vector<std::string> disturbing_variables() {
  std::vector<std::string> names{"SBATCH_WAIT", "SLURM_ARRAY_TASK_ID"};
  for (const std::string& entry : environment_without({})) {
    if (entry.starts_with("SQUEUE_") || entry.starts_with("SCANCEL_")) {
      names.push_back(entry.substr(0, entry.find('=')));
    }
  }
  return names;
}

}  // namespace

JobArray::JobArray(SlurmOptions options, std::function<void()> on_wait)
    : options_(std::move(options)),
      on_wait_(std::move(on_wait)),
      name_("weftsim-" + short_digest(options_.folder.string())) {}

JobArray::~JobArray() {
  if (!is_done_) {
    cancel({});
  }
}

void JobArray::submit(const std::vector<PendingPoint>& points) {
  make_folder(options_.folder);
  write_file(options_.folder / "task.sh", kTaskScript);
  // A killed sweep leaves its array behind. Its running tasks may go on: each holds its point.
  const Path cluster_file = options_.folder / kClusterFile;
  if (std::error_code unreadable; std::filesystem::exists(cluster_file, unreadable)) {
    cluster_ = read_text(cluster_file, 1_KiB);
  }
  cancel({"--state=PENDING"});

  tasks_ = std::min(points.size(), kMostTasks);
  Reply reply = submit_tasks(points);
  while (!reply.is_success && tasks_ > 1 && says_too_many_tasks(reply.text)) {
    tasks_ = divide_up<std::size_t>(tasks_, 2);
    reply = submit_tasks(points);
  }
  if (!reply.is_success) {
    throw InputError(fmt::format("sbatch failed: {}", trim(reply.text)));
  }
  take_id_from(reply.text);
  write_file(cluster_file, cluster_);
}

JobArray::Reply JobArray::submit_tasks(const std::vector<PendingPoint>& points) const {
  const Path& folder = options_.folder;
  Json tasks = Json::array();
  for (std::size_t index = 0; index < points.size(); ++index) {
    tasks[index % tasks_].push_back(points[index].folder.path().lexically_relative(folder));
  }
  const std::string list = json_text({{"schema", kSweepVersion}, {"tasks", tasks}});
  const Path list_file = folder / fmt::format("tasks-{}.json", short_digest(list));
  write_file(list_file, list);

  std::vector<std::string> command{"sbatch"};
  command.insert(command.end(), options_.sbatch_options.begin(), options_.sbatch_options.end());
  // One task is a plain job, which a cluster without arrays takes too.
  if (tasks_ > 1) {
    command.push_back(fmt::format("--array=0-{}{}", tasks_ - 1,
                                  options_.jobs ? fmt::format("%{}", *options_.jobs) : ""));
  }
  const std::string log = log_pattern(folder, tasks_ > 1);
  command.insert(command.end(),
                 {"--parsable", "--job-name=" + name_, "--output=" + log, "--error=" + log,
                  "--open-mode=append", "task.sh", program_directory() / "weftsim", list_file});
  return run(command, [&](std::string_view text) {
    on_wait_();
    return tasks_ > 1 && says_queue_is_full(text);
  });
}

// Warnings and a site's own messages may stand around the line "ID" or "ID;CLUSTER".
void JobArray::take_id_from(std::string_view reply) {
  for (const std::string_view line : split(reply, '\n')) {
    const auto parts = split(line, ';');
    if (!parts[0].empty() && parts[0].find_first_not_of("0123456789") == std::string_view::npos) {
      id_ = parts[0];
      cluster_ = parts.size() > 1 ? parts[1] : "";
    }
  }
  if (id_.empty()) {
    throw InputError(fmt::format("sbatch gave no job's number: {}", in_quotes(trim(reply))));
  }
}

bool JobArray::is_queued() {
  // Without --all, it leaves out hidden partitions.
  const Reply reply =
      run(about_own_jobs({"squeue", "--all", "--states=all", "--noheader", "--format=%F %T"}),
          [&](std::string_view) {
            on_wait_();
            return false;
          });
  unanswered_ = reply.is_success ? 0 : unanswered_ + 1;
  if (unanswered_ == kMostUnansweredQueries) {
    throw InputError(fmt::format("squeue failed: {}", trim(reply.text)));
  }
  const auto is_own_and_live = [&](std::string_view line) {
    const auto fields = words(line);
    return !fields.empty() && fields.front() == id_ &&
           std::ranges::count(kFinalStates, fields.back()) == 0;
  };
  return !reply.is_success || std::ranges::any_of(split(reply.text, '\n'), is_own_and_live);
}

Path JobArray::log_of(std::size_t point) const {
  return options_.folder / (shares_one_log(options_.folder)
                                ? kSharedLog
                                : fmt::format("{}_{}.log", id_, point % tasks_));
}

JobArray::Reply JobArray::run(std::vector<std::string> command,
                              const std::function<bool(std::string_view)>& gives_up) const {
  Reply reply;
  ProcessSpec spec{std::move(command), options_.folder,
                   [&](std::string_view piece) { reply.text += piece; },
                   [&] { return gives_up(reply.text); }};
  spec.environment = disturbing_variables();
  const ProcessEnd end = run_process(spec);
  reply.is_success = end.kind == ProcessEnd::Kind::Exited && end.number == 0;
  return reply;
}

std::vector<std::string> JobArray::about_own_jobs(std::vector<std::string> command) const {
  command.insert(command.end(), {"--name=" + name_, fmt::format("--user={}", ::getuid())});
  if (!cluster_.empty()) {
    command.push_back("--clusters=" + cluster_);
  }
  return command;
}

void JobArray::cancel(const std::vector<std::string>& filters) const {
  std::vector<std::string> command = about_own_jobs({"scancel"});
  command.insert(command.end(), filters.begin(), filters.end());
  try {
    run(command, [](std::string_view) { return false; });
  } catch (const Error&) {
    return;
  }
}

}  // namespace weft::sweep
