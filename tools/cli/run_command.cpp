// `run` and `replay`: the commands that produce a Result.
#include <fmt/format.h>

#include <ostream>

#include "sim/trace/recorder.h"
#include "sim/trace/trace_file.h"
#include "tools/cli/monitor.h"
#include "tools/cli/outputs.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/experiment.h"

namespace weft::cli {
namespace {

const std::string kWorkloadOutput = "workload.output";

std::vector<Option> with_common_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {set_option(),
       {"backend", "NAME", "sim (the default), or functional for results without timing"},
       {"json", "FILE", "Write the full result"},
       {"timeline", "FILE", "Write a Chrome trace, for ui.perfetto.dev"},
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
        backend_(backend_named(arguments.value("backend").value_or("sim"))),
        outputs_(arguments, {"json", "timeline"}, *arguments.operand) {
    if (arguments.has("timeline") && backend_ != BackendKind::Sim) {
      throw InputError("--timeline needs the timing model; use --backend sim");
    }
  }

  Outputs& outputs() { return outputs_; }

  std::unique_ptr<Machine> make_machine(const System& system, bool moves_data) {
    MachineOptions options{.moves_data = moves_data,
                           .keeps_timeline = arguments_.has("timeline"),
                           .on_progress = [this](const Progress& now) { monitor_.update(now); }};
    try {
      if (const auto limit = arguments_.value("max-time")) {
        options.max_time = parse<Time>(*limit);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("--max-time: {}", error.what()));
    }
    return weft::make_machine(backend_, system, std::move(options));
  }

  ExitStatus report(Result result, Experiment& experiment) {
    result.system = experiment.system().title();
    result.backend = name_of(backend_);
    result.config = experiment.resolved();
    result.findings = diagnose(result.activity);
    result.host = monitor_.usage();
    monitor_.clear_line();
    console_.out << summary_text(result) << std::flush;
    if (OutputFile* json = outputs_.find("--json")) {
      json->write(result_json(result));
    }
    if (OutputFile* timeline = outputs_.find("--timeline")) {
      timeline->write(timeline_json(result.activity));
    }
    outputs_.commit();
    return result.verdict && !result.verdict->correct ? ExitStatus::WrongResult
                                                      : ExitStatus::Success;
  }

 private:
  const Arguments& arguments_;
  const Console& console_;
  Monitor monitor_;
  BackendKind backend_;
  Outputs outputs_;
};

Result run_workload(Experiment& experiment, const Arguments& arguments, Session& session) {
  Workload& workload = experiment.workload();
  // Encrypting a file in place is fine, but no report may land on it.
  if (workload.input_file() != workload.output_file()) {
    session.outputs().reserve("workload.input", workload.input_file());
  }
  if (!workload.output_file().empty()) {
    session.outputs().open(kWorkloadOutput, workload.output_file());
  }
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
  workload.prepare(driver);
  driver.begin_run();
  workload.run(driver);

  Result result;
  result.title = workload.title();
  result.work = workload.work();
  result.activity = machine->activity();
  result.verdict = workload.verify();
  if (!result.verdict->correct) {
    session.outputs().drop(kWorkloadOutput);
  } else if (OutputFile* output = session.outputs().find(kWorkloadOutput)) {
    output->write(workload.output());
  }
  if (recorder) {
    recorder->finish(result.title, result.work);
  }
  return result;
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
  Experiment experiment =
      Experiment::of_system(*arguments.value("system"), arguments.values("set"));
  const trace::TraceFile trace(*arguments.operand);
  const auto machine = session.make_machine(experiment.system(), false);
  experiment.locating_errors([&] { trace.replay(*machine); });
  Result result;
  result.title = "replay of " + trace.title();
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
              {{"record-trace", "PATH", "Save the commands and instruction streams, for replay"},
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
