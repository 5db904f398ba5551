#include "tools/cli/program_run.h"

#include <fmt/format.h>

#include <set>

#include "sim/core/file_guard.h"
#include "sim/core/text.h"
#include "sim/os/scratch_folder.h"
#include "tools/cli/program_watch.h"
#include "tools/cuda/launcher/notes.h"
#include "tools/cuda/launcher/program_file.h"

namespace weft::cli {
namespace {

/// Leaves out those that only qualify a process's own times, and those that are there already.
void add_findings_of(const std::vector<cuda::launcher::Report>& others,
                     std::vector<Finding>& findings) {
  constexpr std::array<std::string_view, 3> kAboutTimes{"approximation", "hints", "unrepeatable"};
  std::set<std::string> known;
  for (const Finding& finding : findings) {
    known.insert(finding.message);
  }
  for (const cuda::launcher::Report& other : others) {
    for (const auto& [kind, message] : other.activity.findings) {
      if (std::ranges::count(kAboutTimes, kind) == 0 && known.insert(message).second) {
        findings.push_back({kind, message + "\nin another of the processes"});
      }
    }
  }
}

void add_guest(const cuda::launcher::Report& guest, cuda::launcher::Report& machine) {
  machine.status = machine.status == ExitStatus::Success ? guest.status : machine.status;
  machine.is_repeatable = machine.is_repeatable && guest.is_repeatable;
  std::vector<Finding>& findings = machine.activity.findings;
  for (const Finding& finding : guest.activity.findings) {
    if (std::ranges::count(findings, finding.message, &Finding::message) == 0) {
      findings.push_back(finding);
    }
  }
}

/// Of the run's machines, the first that failed or else the latest, with what went wrong in the
/// others. There are several only if one was left unfit for the processes that came later.
cuda::launcher::Report report_among(std::vector<cuda::launcher::Report> reports) {
  cuda::launcher::Report chosen;
  if (reports.empty()) {
    chosen.activity.duration = Time{};
    chosen.activity.findings = {{"no-calls", "the program made no call that needs a GPU"}};
    return chosen;
  }
  for (cuda::launcher::Report& report : reports) {
    if (!report.is_complete) {
      report.activity.findings.push_back(
          {"cut-short",
           "the program ended without warning, so its last calls may be missing here"});
    }
  }
  const auto place = std::find_if(reports.begin(), reports.end() - 1, [](const auto& report) {
    return report.status != ExitStatus::Success;
  });
  chosen = std::move(*place);
  reports.erase(place);
  if (!reports.empty()) {
    add_findings_of(reports, chosen.activity.findings);
    chosen.activity.findings.push_back(
        {"processes",
         fmt::format("a process left its GPUs faulted or busy, so later ones got others; the times "
                     "are those of one of the {} machines",
                     reports.size() + 1)});
  }
  return chosen;
}

cuda::launcher::Report report_of_run(const Path& exchange) {
  std::vector<cuda::launcher::Report> machines;
  std::vector<cuda::launcher::Report> guests;
  for (cuda::launcher::Report& report : cuda::launcher::read_reports(exchange)) {
    (report.is_of_guest ? guests : machines).push_back(std::move(report));
  }
  cuda::launcher::Report whole = report_among(std::move(machines));
  const auto own = std::ssize(whole.activity.findings);
  for (const cuda::launcher::Report& guest : guests) {
    add_guest(guest, whole);
  }
  // The order in which processes end is the operating system's.
  std::ranges::sort(whole.activity.findings.begin() + own, whole.activity.findings.end(), {},
                    &Finding::message);
  return whole;
}

}  // namespace

ProgramEnd ProgramRun::end() const {
  switch (report.status) {
    case ExitStatus::Success: return {ending.text(), ending.status(), report.is_repeatable};
    case ExitStatus::WrongResult:
      return {"a kernel faulted, and " + ending.text(), static_cast<int>(report.status),
              report.is_repeatable};
    default:
      return {"weftsim stopped the program", static_cast<int>(report.status), report.is_repeatable};
  }
}

ProgramRun simulate_program(ChildProcess::Setup program, cuda::launcher::Request request,
                            Monitor& monitor, const Console& console) {
  using namespace cuda::launcher;
  request.wants_progress = console.shows_progress || monitor.is_served();
  monitor.set_title(request.title);
  const ScratchFolder exchange;
  write_request(exchange.path(), request);
  note_linked_libraries(program.file, exchange.path());
  program.environment =
      stand_in_environment(exchange.path(), request.options.contains("region") ||
                                                request.options.contains("record-trace"));
  const Ending ending = [&] {
    const ProgramWatch watch(exchange.path(), monitor, console);
    return run_on_machine(program, exchange.path());
  }();
  Report report = report_of_run(exchange.path());
  std::ranges::move(read_notes(exchange.path()), std::back_inserter(report.activity.findings));
  return {ending, std::move(report)};
}

// A word may name a file by itself, as in --data=FILE or -dFILE, or within a shell's command.
void guard_program_files(const std::vector<std::string>& command_line) {
  const std::string role = "a word of the program's command";
  for (const std::string& argument : command_line) {
    std::vector<std::string_view> names = words(argument);
    names.emplace_back(argument);
    for (const std::string_view name : names) {
      guard_file(role, name);
      guard_file(role, name.substr(name.find('=') + 1));
      if (name.size() > 2 && name[0] == '-' && name[1] != '-') {
        guard_file(role, name.substr(2));
      }
    }
  }
  if (!command_line.empty()) {
    guard_file("the program's standard input", "/dev/stdin");
  }
}

}  // namespace weft::cli
