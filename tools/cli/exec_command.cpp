// `exec`: a user's own CUDA program, on simulated GPUs.
#include <fmt/format.h>

#include "sim/core/text.h"
#include "tools/cli/plain_names.h"
#include "tools/cli/program_check.h"
#include "tools/cli/program_run.h"
#include "tools/cli/simulation_command.h"
#include "tools/cuda/launcher/program_file.h"
#include "tools/experiment/trace_formats.h"

namespace weft::cli {
namespace {

void check_backend(const Arguments& arguments) {
  if (const std::string name = arguments.value("backend").value_or("sim");
      name != "sim" && name != "functional") {
    throw InputError(
        "--backend: use sim or functional; for a real GPU, see 'weftsim measure --help'");
  }
}

bool simulates_host_clock(const Arguments& arguments) {
  const std::string kind = arguments.value("host-clock").value_or("simulated");
  if (kind != "simulated" && kind != "real") {
    throw InputError(fmt::format("--host-clock: use simulated or real, not {}", in_quotes(kind)));
  }
  return kind == "simulated";
}

/// Checks here, before the program starts, all that the stand-in will be asked for.
cuda::launcher::Request request_for(const Arguments& arguments, SimulationCommand& command,
                                    Experiment& experiment) {
  check_warmth(arguments, machine_options(arguments));
  cuda::launcher::Request request{experiment.settings().all(), arguments.options,
                                  fmt::format("{}", fmt::join(arguments.command_line, " ")),
                                  command.timing_of(experiment), simulates_host_clock(arguments)};
  if (const auto path = arguments.value("record-trace")) {
    trace::start_recording(*path);
    request.options["record-trace"] = {std::filesystem::absolute(*path)};
  }
  return request;
}

ExitStatus exec_program(const Arguments& arguments, const Console& console) {
  if (arguments.has("check")) {
    return check_without_running(arguments, console);
  }
  if (!arguments.has("system")) {
    throw InputError("exec needs --system, with a preset's name or a file; see 'weftsim list'");
  }
  check_backend(arguments);
  const Console beside_program{console.err, console.err};
  SimulationCommand command(arguments, beside_program);
  Experiment experiment =
      Experiment::of_system(*arguments.value("system"), arguments.values("set"));
  const cuda::launcher::Request request = request_for(arguments, command, experiment);
  const Path file = cuda::launcher::check_program(
      *arguments.operand, experiment.locating_errors([&] { return experiment.system().info(); }));

  ProgramRun run =
      simulate_program({file, arguments.command_line}, request, command.monitor(), console);
  auto& [ending, report] = run;
  if (arguments.has("region") && !report.activity.region) {
    throw InputError(
        fmt::format("--region matches nothing: {} without a call that needs a GPU", ending.text()));
  }
  Result result;
  result.title = request.title;
  result.system = experiment.system().title();
  result.program = run.end();
  result.host = ending.usage;
  result.host.workers = report.workers;
  make_names_plain(report.activity);
  result.findings = std::exchange(report.activity.findings, {});
  if (command.backend() == BackendKind::Functional) {
    result.findings.push_back(
        {"nominal-times",
         "this backend has no timing, so any time that the program took from events, from its "
         "kernels or from the host's clocks says nothing about a GPU; use --backend sim"});
  }
  result.activity = std::move(report.activity);
  return command.report(std::move(result), experiment);
}

std::vector<Option> exec_options() {
  std::vector<Option> options = with_common_options(
      {{"system", "SYSTEM", "A preset's name, or a system or experiment file"},
       {"check", "", "List the instruction forms and calls that weftsim lacks, and run nothing"},
       {"diagnose", "", "Look for stale reads and races; slower, but changes no time"},
       {"record-trace", "PATH", "Save the commands and instruction streams, for replay"},
       {"host-clock", "KIND",
        "What the program's clocks show in CUDA calls: simulated time (the default), or real"}});
  std::ranges::find(options, "backend", &Option::name)->description =
      "sim (the default), or functional, for results alone";
  return options;
}

}  // namespace

Command exec_command() {
  return {"exec",
          "-- PROGRAM [ARG]...",
          "Run a CUDA program, linked with -cudart shared, on simulated GPUs",
          "weftsim exec --system h100 --set system.gpus=4 -- ./app\n"
          "weftsim exec --system rtx4060ti --diagnose --html app.html -- ./app --size 4096\n"
          "weftsim exec --check -- ./app",
          exec_options(),
          exec_program};
}

}  // namespace weft::cli
