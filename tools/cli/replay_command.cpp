// `replay`: a trace, on any system.
#include "sim/trace/trace_file.h"
#include "tools/cli/simulation_command.h"

namespace weft::cli {
namespace {

ExitStatus replay_trace(const Arguments& arguments, const Console& console) {
  if (!arguments.has("system")) {
    throw InputError("replay needs --system, with a preset's name or a file; see 'weftsim list'");
  }
  SimulationCommand command(arguments, console);
  if (command.backend() == BackendKind::Cuda || command.backend() == BackendKind::Cpu) {
    throw InputError(
        "--backend: a trace has no data, so it cannot run on a card or the CPU; use sim");
  }
  Experiment experiment =
      Experiment::of_system(*arguments.value("system"), arguments.values("set"));
  const trace::TraceFile trace(*arguments.operand);
  const auto machine = command.make_machine(experiment.system(), false);
  experiment.locating_errors([&] { trace.replay(*machine, command.timing_of(experiment)); });
  Result result;
  result.title = "replay of " + trace.title();
  result.system = experiment.system().title();
  result.work = trace.work();
  result.activity = machine->activity();
  return command.report(std::move(result), experiment);
}

}  // namespace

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
