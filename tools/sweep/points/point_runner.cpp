#include "tools/sweep/points/point_runner.h"

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <sstream>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/core/value_text.h"
#include "sim/os/worker_pool.h"
#include "tools/sweep/points/file_lock.h"
#include "tools/sweep/points/input_files.h"
#include "tools/sweep/points/process.h"
#include "tools/sweep/points/spoiling_findings.h"

namespace weft::sweep {
namespace {

constexpr std::size_t kLongestTail = 1U << 16;
constexpr std::size_t kLongestMessage = 400;
/// The room comes out of every thread's stack, and few libraries need as much as ThreadSanitizer.
constexpr Bytes kUsualThreadRoom = 8_KiB;
constexpr Bytes kLargeThreadRoom = 2_MiB;

/// The last that weftsim said as an error or as its verdict, with any list that it announces.
std::string complaint_in(std::string_view output) {
  std::string found;
  bool is_in_list = false;
  std::istringstream lines{std::string(output)};
  for (std::string line; std::getline(lines, line);) {
    is_in_list = line.starts_with("  ") && (is_in_list || found.ends_with(':'));
    if (is_in_list) {
      found.append(found.ends_with(':') ? " " : "; ").append(trim(line));
    }
    for (const std::string_view label : {"weftsim: ", "Result      ", "Error       "}) {
      if (const std::string_view text = trim(line); text.starts_with(label)) {
        found = text.substr(label.size());
      }
    }
  }
  return found.substr(0, kLongestMessage);
}

PointOutcome outcome_of(const ProcessEnd& end, std::string_view output, const Job& job) {
  // As a shell reports a signal, and so `exec` for its program.
  constexpr int kKilled = 128 + SIGKILL;
  constexpr int kTerminated = 128 + SIGTERM;
  if (end.kind == ProcessEnd::Kind::Stopped) {
    return {PointStatus::TimedOut, "it took more than " + brief(*job.timeout)};
  }
  if (end.kind == ProcessEnd::Kind::Signalled) {
    const bool is_from_outside = end.number == SIGKILL || end.number == SIGTERM ||
                                 end.number == SIGINT || end.number == SIGHUP;
    return {is_from_outside ? PointStatus::Lost : PointStatus::Failed,
            fmt::format("it was ended by signal {}", end.number)};
  }
  if (end.number == 0) {
    return {};
  }
  const std::string complaint = complaint_in(output);
  if (complaint.find("cannot write ") != std::string::npos) {
    throw InputError(complaint);
  }
  const bool is_lost = end.number == kKilled || end.number == kTerminated ||
                       complaint.starts_with("interrupted") ||
                       complaint.starts_with("this computer has run out of memory");
  return {is_lost ? PointStatus::Lost : PointStatus::Failed,
          fmt::format("status {}{}{}", end.number, complaint.empty() ? "" : ": ", complaint)};
}

/// Adds what the point has loaded. It is lost if any of that, or an input, has changed under it.
void weigh_files(const Job& job, const LoadLog& loads, PointOutcome& outcome) {
  LoadLog::Contents loaded = loads.read(job.arguments);
  for (const auto& [file, stamp] : job.stamps) {
    if (stamp_of(file) != stamp) {
      loaded.changed_meanwhile = file;
    }
  }
  if (!loaded.changed_meanwhile.empty()) {
    outcome = {PointStatus::Lost,
               loaded.changed_meanwhile.string() + " changed while the sweep ran"};
  }
  outcome.loaded = std::move(loaded.files);
}

/// A lost point has not: Slurm may have put its task back in the queue.
bool has_ended(const PointFolder& folder) {
  const auto outcome = folder.outcome();
  return outcome && outcome->status != PointStatus::Lost;
}

void link_inputs(const Job& job, const Path& work) {
  for (const Path& input : job.links) {
    std::error_code failure;
    std::filesystem::create_symlink(input, work / input.filename(), failure);
    if (failure) {
      throw InputError(fmt::format("cannot write {}: {}", work.string(), failure.message()));
    }
  }
}

/// Returns false, with nothing recorded, if a library needs more room than the LoadLog has left it.
bool run_job(const PointFolder& folder, unsigned threads, Bytes thread_room,
             const std::function<bool()>& should_stop) {
  const Job job = folder.read_job();
  const Path work = folder.path() / kWorkFolder;
  folder.clear();
  link_inputs(job, work);

  OutputFile output(folder.output_file());
  std::string tail;
  const auto start = std::chrono::steady_clock::now();
  ProcessSpec spec{{program_directory() / "weftsim"}, work, [&](std::string_view piece) {
                     output.write(piece);
                     tail += piece;
                     tail.erase(0, tail.size() - std::min(tail.size(), kLongestTail));
                   }};
  spec.words.insert(spec.words.end(), job.arguments.begin(), job.arguments.end());
  const LoadLog loads(folder.path());
  spec.environment = loads.environment(thread_room);
  if (std::getenv(kThreadsVariable) == nullptr) {
    spec.environment.push_back(
        fmt::format("{}={}", kThreadsVariable, std::clamp(threads, 1U, kMaxThreads)));
  }
  spec.environment.insert(spec.environment.end(), job.environment.begin(), job.environment.end());
  spec.should_stop = [&] {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return should_stop() || (job.timeout && taken.count() > seconds(*job.timeout));
  };
  const ProcessEnd end = run_process(spec);
  const bool has_succeeded = end.kind == ProcessEnd::Kind::Exited && end.number == 0;
  if (!has_succeeded && should_stop()) {
    return true;
  }
  if (thread_room < kLargeThreadRoom && tail.find("in static TLS block") != std::string::npos) {
    return false;
  }

  PointOutcome outcome;
  try {
    outcome = outcome_of(end, tail, job);
  } catch (const InputError& error) {
    throw InputError(fmt::format("in {}: {}", work.string(), error.what()));
  }
  std::error_code unreadable;
  outcome.has_result = end.kind == ProcessEnd::Kind::Exited &&
                       std::filesystem::exists(work / kResultFromWork, unreadable);
  if (has_succeeded && !outcome.has_result) {
    outcome = {PointStatus::Failed, "it ended without a result"};
  }
  if (outcome.has_result && outcome.status != PointStatus::Lost) {
    weigh_findings(read_text(work / kResultFromWork, Bytes::never()), outcome);
  }
  weigh_files(job, loads, outcome);
  outcome.timeout = job.timeout;
  output.commit();
  folder.record(outcome);
  return true;
}

}  // namespace

void run_point(const PointFolder& folder, unsigned threads,
               const std::function<bool()>& should_stop) {
  const FileLock lock(folder.path() / ".lock");
  if (lock.acquire(should_stop) && !has_ended(folder) &&
      !run_job(folder, threads, kUsualThreadRoom, should_stop)) {
    run_job(folder, threads, kLargeThreadRoom, should_stop);
  }
}

}  // namespace weft::sweep
