#include "tools/cli/simulation_command.h"

#include <fmt/format.h>

#include <ostream>

#include "sim/core/destination.h"
#include "sim/core/digest.h"
#include "sim/core/file_guard.h"
#include "sim/core/text.h"
#include "sim/report/html/run_page.h"
#include "sim/report/kernel_figures.h"
#include "sim/runtime/deadlock.h"
#include "sim/trace/accel_sim/text/kernel_header.h"
#include "tools/cli/program_run.h"

namespace weft::cli {
namespace {

void claim_trace(const Arguments& arguments) {
  const std::string option = "--record-trace";
  if (const std::optional<Path> path = arguments.value("record-trace")) {
    if (*path == kStandardOutputName && !arguments.command_line.empty()) {
      throw SettingError(option, "the program itself writes to standard output; name a file");
    }
    Outputs::reserve(option, *path);
    if (path->filename() == accel_sim::kListName) {
      claim_outputs(option, path->parent_path(), "kernel-*.traceg");
    }
  }
}

}  // namespace

std::vector<Option> with_common_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {set_option(),
       {"backend", "NAME",
        "sim (the default); functional, for results alone; cuda, a real GPU; cpu"},
       {"json", "FILE", "Write the full result"},
       {"timeline", "FILE", "Write a Chrome trace, for ui.perfetto.dev"},
       {"html", "FILE", "Write a page with the timeline, topology, stalls and hot code"},
       {"kernels-csv", "FILE", "Write a row of figures for each launch"},
       region_option(),
       warm_option(),
       sample_option(),
       monitor_option(),
       {"jitter", "SEED", "Perturb latencies, repeatably, to shake out orderings"},
       {"max-time", "TIME", "Stop after this much simulated time, with the results so far"},
       {"threads", "N",
        "Simulate on this many threads (default: one a core), with the same results unless untimed "
        "blocks race"}});
  return options;
}

std::optional<Finding> stop_in(const std::function<void()>& simulation) {
  try {
    simulation();
    return std::nullopt;
  } catch (const Deadlock& deadlock) {
    return Finding{"deadlock", deadlock.what()};
  } catch (const LimitError& limit) {
    return Finding{"stopped", limit.what()};
  }
}

SimulationCommand::SimulationCommand(const Arguments& arguments, const Console& console)
    : arguments_(arguments),
      console_(console),
      monitor_(console, arguments),
      backend_(arguments.read_with("backend", backend_named).value_or(BackendKind::Sim)),
      outputs_(arguments, {"json", "timeline", "html", "kernels-csv"}) {
  claim_trace(arguments);
  guard_program_files(arguments.command_line);
  for (const char* option : {"timeline", "jitter", "sample", "region"}) {
    if (arguments.has(option) && backend_ != BackendKind::Sim) {
      throw InputError(fmt::format("--{} needs the timing model; use --backend sim", option));
    }
  }
  for (const char* option : {"diagnose", "monitor", "warm"}) {
    if (arguments.has(option) && (backend_ == BackendKind::Cuda || backend_ == BackendKind::Cpu)) {
      throw InputError(
          fmt::format("--{} needs a simulated GPU; use --backend sim or functional", option));
    }
  }
  for (const char* option : {"diagnose", "record-trace"}) {
    if (arguments.has(option) && arguments.has("sample")) {
      throw InputError(
          fmt::format("--{} needs every block to be timed; leave out --sample", option));
    }
  }
}

std::unique_ptr<Machine> SimulationCommand::make_machine(const System& system,
                                                         trace::Recording* recording) {
  MachineOptions options = machine_options(arguments_);
  if (recording != nullptr) {
    options.observers.push_back(recording);
    if (options.region) {
      recording->keep_to(*options.region);
    }
  }
  return make_machine(system, std::move(options));
}

std::unique_ptr<Machine> SimulationCommand::make_machine(const System& system,
                                                         MachineOptions options) {
  check_warmth(arguments_, options);
  workers_ = options.workers;
  options.on_progress = [this](const Progress& now) { monitor_.update(now); };
  return weft::make_machine(backend_, system, std::move(options));
}

void SimulationCommand::discard(std::unique_ptr<Machine> machine) const {
  [[maybe_unused]] static Machine* volatile left = nullptr;  // So that it is not taken for a leak.
  if (console_.is_last_command) {
    left = machine.release();
  }
}

std::string SimulationCommand::timing_of(Experiment& experiment) const {
  const auto seed = arguments_.number<std::uint64_t>("jitter");
  std::string text = name_of(backend_) + (seed ? std::to_string(*seed) : "");
  for (const auto& [key, value] : experiment.resolved()) {
    if (key.starts_with("system.") && key.find(".energy") == std::string::npos &&
        !key.ends_with(".run_ahead") && !key.starts_with("system.analysis.")) {
      text += fmt::format("\n{}={}", key, to_text(value));
    }
  }
  return WEFT_VERSION " " + digest_of(std::as_bytes(std::span{text}));
}

ExitStatus SimulationCommand::report(Result result, Experiment& experiment) {
  if (result.activity.has_missed_region() && !result.was_cut_short()) {
    const bool has_failed = result.program && result.program->exit_status != 0;
    throw InputError(fmt::format("--region {}{}", result.activity.region->miss,
                                 has_failed ? "\nAlso, " + result.program->text : ""));
  }
  result.backend = name_of(backend_);
  result.config = experiment.resolved();
  const auto add = [&](const std::vector<Finding>& findings) {
    result.findings.insert(result.findings.end(), findings.begin(), findings.end());
  };
  const bool is_deadlocked = result.has_finding("deadlock");
  add(result.was_cut_short() ? std::vector<Finding>{} : diagnose(result.activity));
  add(sampling_findings(result.activity));
  add(result.activity.findings);
  const bool is_wrong = result.verdict && !result.verdict->correct;
  if (is_wrong && !result.verdict->blames_input && !is_deadlocked && backend_ == BackendKind::Sim &&
      !arguments_.has("diagnose")) {
    add({{"hint", "run again with --diagnose, to look for stale reads and races"}});
  }
  const bool wrote_astray = fail_for_stray_writes(result);
  result.host = result.program ? result.host : monitor_.usage();
  result.host.workers = workers_ ? workers_->usage() : result.host.workers;
  monitor_.clear_line();
  console_.out << summary_text(result) << std::flush;
  outputs_.write("--json", [&] { return result_json(result); });
  outputs_.write("--timeline", [&] { return timeline_json(result.activity); });
  outputs_.write("--html", [&] { return html::run_page(result); });
  outputs_.write("--kernels-csv", [&] { return kernels_csv(result.activity); });
  outputs_.commit();
  if (result.program) {
    return static_cast<ExitStatus>(result.program->exit_status);
  }
  if (is_deadlocked) {
    throw Deadlock("the summary says who waits for what");
  }
  if (const auto stop = std::ranges::find(result.findings, "stopped", &Finding::kind);
      stop != result.findings.end()) {
    throw LimitError(stop->message + "; the results are those so far");
  }
  return is_wrong || wrote_astray ? ExitStatus::WrongResult : ExitStatus::Success;
}

}  // namespace weft::cli
