// `run` and `replay`: the commands that produce a Result.
#include <fmt/format.h>

#include <ostream>

#include "sim/core/digest.h"
#include "sim/runtime/deadlock.h"
#include "sim/trace/recorder.h"
#include "sim/trace/trace_file.h"
#include "tools/cli/monitor.h"
#include "tools/cli/outputs.h"
#include "tools/cuda/card.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/cpu_backend.h"
#include "tools/experiment/experiment.h"

namespace weft::cli {
namespace {

const std::string kWorkloadOutput = "workload.output";

std::vector<Option> with_common_options(std::vector<Option> options) {
  options.insert(options.end(),
                 {set_option(),
                  {"backend", "NAME",
                   "sim (the default); functional, for results alone; cuda, a real GPU; cpu"},
                  {"json", "FILE", "Write the full result"},
                  {"timeline", "FILE", "Write a Chrome trace, for ui.perfetto.dev"},
                  {"jitter", "SEED", "Perturb latencies, repeatably, to shake out orderings"},
                  {"max-time", "TIME", "Give up, with status 3, after this much simulated time"}});
  return options;
}

/// What both commands do around the machine.
class Session {
 public:
  Session(const Arguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        monitor_(console),
        backend_(arguments.read_with("backend", backend_named).value_or(BackendKind::Sim)),
        outputs_(arguments, {"json", "timeline"}, *arguments.operand) {
    for (const char* option : {"timeline", "diagnose", "jitter"}) {
      if (arguments.has(option) && backend_ != BackendKind::Sim) {
        throw InputError(fmt::format("--{} needs the timing model; use --backend sim", option));
      }
    }
  }

  [[nodiscard]] BackendKind backend() const { return backend_; }
  Outputs& outputs() { return outputs_; }

  std::unique_ptr<Machine> make_machine(const System& system, bool moves_data) {
    return weft::make_machine(
        backend_, system,
        {.moves_data = moves_data,
         .keeps_timeline = arguments_.has("timeline"),
         .diagnoses = arguments_.has("diagnose"),
         .jitter_seed = arguments_.number<std::uint64_t>("jitter"),
         .max_time = arguments_.number<Time>("max-time").value_or(Time::never()),
         .on_progress = [this](const Progress& now) { monitor_.update(now); }});
  }

  /// A digest of all that decides a run's times, apart from the workload.
  [[nodiscard]] std::string timing_of(Experiment& experiment) const {
    const auto seed = arguments_.number<std::uint64_t>("jitter");
    std::string text = name_of(backend_) + (seed ? std::to_string(*seed) : "");
    for (const auto& [key, value] : experiment.resolved()) {
      if (key.starts_with("system.") && !key.ends_with(".run_ahead")) {
        text += fmt::format("\n{}={}", key, to_text(value));
      }
    }
    return digest_of(std::as_bytes(std::span{text}));
  }

  ExitStatus report(Result result, Experiment& experiment) {
    result.backend = name_of(backend_);
    result.config = experiment.resolved();
    const auto add = [&](const std::vector<Finding>& findings) {
      result.findings.insert(result.findings.end(), findings.begin(), findings.end());
    };
    const bool is_deadlocked = result.has_finding("deadlock");
    add(is_deadlocked ? std::vector<Finding>{} : diagnose(result.activity));
    add(result.activity.findings);
    const bool is_wrong = result.verdict && !result.verdict->correct;
    if (is_wrong && !result.verdict->blames_input && !is_deadlocked &&
        backend_ == BackendKind::Sim && !arguments_.has("diagnose")) {
      add({{"hint", "run again with --diagnose, to look for stale reads"}});
    }
    result.host = monitor_.usage();
    monitor_.clear_line();
    console_.out << summary_text(result) << std::flush;
    outputs_.write("--json", [&] { return result_json(result); });
    outputs_.write("--timeline", [&] { return timeline_json(result.activity); });
    outputs_.commit();
    if (is_deadlocked) {
      throw Deadlock("the summary says who waits for what");
    }
    return is_wrong ? ExitStatus::WrongResult : ExitStatus::Success;
  }

 private:
  const Arguments& arguments_;
  const Console& console_;
  Monitor monitor_;
  BackendKind backend_;
  Outputs outputs_;
};

Result result_of(const Workload& workload, Activity activity, Verdict verdict, Outputs& outputs) {
  Result result;
  result.title = workload.title();
  result.work = workload.work();
  result.activity = std::move(activity);
  result.verdict = std::move(verdict);
  if (!result.verdict->correct) {
    outputs.drop(kWorkloadOutput);
  }
  if (OutputFile* file = outputs.file_of(kWorkloadOutput)) {
    workload.write_output(*file);
  }
  return result;
}

Result run_on_machine(Experiment& experiment, const Arguments& arguments, Session& session) {
  std::optional<trace::Recorder> recorder;
  Driver::Tap tap;
  if (const auto path = arguments.value("record-trace")) {
    session.outputs().reserve("--record-trace", *path);
    recorder.emplace(*path);
    tap = [&](Call& call) { recorder->observe(call); };
  }
  CodeLibrary library =
      arguments.has("listings") ? CodeLibrary{*arguments.value("listings")} : CodeLibrary{};
  const auto machine = session.make_machine(experiment.system(), true);
  Driver driver(*machine, library, tap);
  Workload& workload = experiment.workload();
  workload.prepare(driver);
  driver.begin_run();
  try {
    workload.run(driver);
  } catch (const Deadlock& deadlock) {
    Result result =
        result_of(workload, machine->activity(), {false, "the run cannot end"}, session.outputs());
    result.system = experiment.system().title();
    result.findings.push_back({"deadlock", deadlock.what()});
    return result;
  }

  Result result = result_of(workload, machine->activity(), workload.verify(), session.outputs());
  result.system = experiment.system().title();
  if (recorder) {
    recorder->finish(result.title, result.work, session.timing_of(experiment));
  }
  return result;
}

void refuse_simulator_options(const Arguments& arguments) {
  for (const char* option : {"record-trace", "listings", "max-time"}) {
    if (arguments.has(option)) {
      throw InputError(fmt::format("--{} needs a simulated GPU; use --backend sim", option));
    }
  }
}

Result run_on_cpu(Experiment& experiment, const Arguments& arguments, Session& session) {
  refuse_simulator_options(arguments);
  Workload& workload = experiment.workload();
  Activity activity = time_on_cpu(workload);
  Result result = result_of(workload, std::move(activity), workload.verify(), session.outputs());
  result.measured = true;
  result.system = "one core of " + cpu_name();
  return result;
}

Result run_on_cards(Experiment& experiment, const Arguments& arguments, Session& session) {
  refuse_simulator_options(arguments);
  const auto cards = cuda::open_cards(experiment.system().gpus(), cuda::built_kernels_folder());
  Workload& workload = experiment.workload();
  workload.prepare(*cards);
  // The first run pays for the driver's start, so the second is the one that is timed.
  for (unsigned run = 0; run < 2; ++run) {
    cards->begin_run();
    workload.run(*cards);
  }

  Activity activity = cards->activity();  // Before the check, which would count as its time.
  Result result = result_of(workload, std::move(activity), workload.verify(), session.outputs());
  result.measured = true;
  result.system = fmt::format("{} x {}", cards->card_count(), cards->device(GpuId{}).name);
  if (cards->card_count() < cards->gpu_count()) {
    result.findings.push_back(
        {"shared-card", fmt::format("{} GPUs were mapped onto {} card(s), so this time is not "
                                    "comparable with a simulation",
                                    cards->gpu_count(), cards->card_count())});
  }
  return result;
}

Result run_workload(Experiment& experiment, const Arguments& arguments, Session& session) {
  const Workload& workload = experiment.workload();
  // Encrypting a file in place is fine, but no report may land on it.
  for (const Path& input : workload.input_files()) {
    if (input != workload.output_file()) {
      session.outputs().reserve("workload.input", input);
    }
  }
  if (!workload.output_file().empty()) {
    session.outputs().open(kWorkloadOutput, workload.output_file());
  }
  if (session.backend() == BackendKind::Cpu) {
    return run_on_cpu(experiment, arguments, session);
  }
  return session.backend() == BackendKind::Cuda ? run_on_cards(experiment, arguments, session)
                                                : run_on_machine(experiment, arguments, session);
}

ExitStatus run_experiment(const Arguments& arguments, const Console& console) {
  Session session(arguments, console);
  Experiment experiment = Experiment::from_file(*arguments.operand, arguments.values("set"));
  return session.report(
      experiment.locating_errors([&] { return run_workload(experiment, arguments, session); }),
      experiment);
}

ExitStatus replay_trace(const Arguments& arguments, const Console& console) {
  if (!arguments.has("system")) {
    throw InputError("replay needs --system, with a preset's name or a file; see 'weftsim list'");
  }
  Session session(arguments, console);
  if (session.backend() == BackendKind::Cuda || session.backend() == BackendKind::Cpu) {
    throw InputError(
        "--backend: a trace has no data, so it cannot run on a card or the CPU; use sim");
  }
  Experiment experiment =
      Experiment::of_system(*arguments.value("system"), arguments.values("set"));
  const trace::TraceFile trace(*arguments.operand);
  const auto machine = session.make_machine(experiment.system(), false);
  experiment.locating_errors([&] { trace.replay(*machine, session.timing_of(experiment)); });
  Result result;
  result.title = "replay of " + trace.title();
  result.system = experiment.system().title();
  result.work = trace.work();
  result.activity = machine->activity();
  return session.report(std::move(result), experiment);
}

}  // namespace

Command run_command() {
  return {"run",
          "EXPERIMENT.yaml",
          "Run a workload, check its output, and say where the time went",
          "weftsim run configs/experiments/aes-pipeline.yaml --set workload.sync=serial",
          with_common_options(
              {{"diagnose", "", "Look for stale reads, which takes longer but changes no time"},
               {"record-trace", "PATH", "Save the commands and instruction streams, for replay"},
               {"listings", "FOLDER", "Take the machine code from here, such as build/kernels"}}),
          run_experiment};
}

Command replay_command() {
  return {"replay",
          "TRACE",
          "Time a recorded run on any system",
          "weftsim replay aes.trace --system h100 --set system.gpus=4",
          with_common_options(
              {{"system", "SYSTEM", "A preset's name, or a system or experiment file"}}),
          replay_trace};
}

}  // namespace weft::cli
