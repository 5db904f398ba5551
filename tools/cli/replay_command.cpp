// `replay`: a trace, on any system.
#include <fmt/format.h>

#include "sim/trace/accel_sim/reader/trace_folder.h"
#include "sim/trace/native/trace_file.h"
#include "tools/cli/plain_names.h"
#include "tools/cli/simulation_command.h"

namespace weft::cli {
namespace {

/// As an sm_89 does with code for sm_80 and sm_86.
bool runs_as_it_is(unsigned code, unsigned gpu) { return code / 10 == gpu / 10 && code <= gpu; }

Finding other_architecture(unsigned code, unsigned gpu) {
  return {"other-architecture",
          fmt::format("the trace has code for sm_{0}, but the simulated GPU is an sm_{1}; code for "
                      "sm_{1} would have other instructions, and take another time",
                      code, gpu)};
}

MachineOptions replay_options(const Arguments& arguments) {
  MachineOptions options = machine_options(arguments);
  options.moves_data = false;
  return options;
}

/// A trace of a region brings that region with it. Less of what it has kept may be used.
void use_region_of(const trace::TraceFile& trace, const Arguments& arguments,
                   MachineOptions& options) {
  std::optional<RegionOptions> own = trace.region();
  if (!own) {
    return;
  }
  const std::string has = fmt::format("this trace has only the region {}, with --warm {}",
                                      in_quotes(own->choice.text), own->warmth.text());
  if (arguments.read_with("backend", backend_named) == BackendKind::Functional) {
    throw InputError(has + ", and needs the timing model; use --backend sim");
  }
  if (options.region && options.region->choice.text != own->choice.text) {
    throw InputError(has + "; leave out --region, or record the run again");
  }
  if (const auto warmth = arguments.read_with("warm", Warmth::parse)) {
    if (warmth->caches && !own->warmth.caches) {
      throw InputError(has + "; record it again for warm caches");
    }
    own->warmth = *warmth;
  }
  options.region = std::move(own);
}

Result replay_own(const Path& path, const Arguments& arguments, SimulationCommand& command,
                  Experiment& experiment) {
  const trace::TraceFile trace(path);
  MachineOptions options = replay_options(arguments);
  use_region_of(trace, arguments, options);
  auto machine = command.make_machine(experiment.system(), std::move(options));
  Result result;
  std::set<std::pair<unsigned, unsigned>> mismatches;
  const auto note_launch = [&](unsigned code, unsigned gpu) {
    if (!runs_as_it_is(code, gpu)) {
      mismatches.emplace(code, gpu);
    }
  };
  std::string timing = command.timing_of(experiment);
  // No system of this release is the one that another release recorded on.
  if (!trace.polled_under().empty() && !trace.polled_under().starts_with(WEFT_VERSION " ")) {
    timing = trace.polled_under();
    result.findings.push_back({"approximation",
                               "another release recorded this trace, and its kernels poll as often "
                               "as they did there; record it again for true times"});
  }
  if (const auto stop = stop_in([&] { trace.replay(*machine, timing, note_launch); })) {
    result.findings.push_back(*stop);
  }
  for (const auto& [code, gpu] : mismatches) {
    result.findings.push_back(other_architecture(code, gpu));
  }
  result.title = "replay of " + trace.title();
  result.work = trace.work();
  result.activity = machine->activity();
  make_names_plain(result.activity);
  command.discard(std::move(machine));
  return result;
}

Result replay_accel_sim(const Path& path, const Arguments& arguments, SimulationCommand& command,
                        Experiment& experiment) {
  const accel_sim::TraceFolder trace(path);
  auto machine = command.make_machine(experiment.system(), replay_options(arguments));
  Result result;
  if (const auto stop = stop_in([&] { result.findings = trace.replay(*machine); })) {
    result.findings.push_back(*stop);
  }
  for (const unsigned code : trace.architectures()) {
    if (const unsigned gpu = machine->info().device(GpuId{}).architecture;
        !runs_as_it_is(code, gpu)) {
      result.findings.push_back(other_architecture(code, gpu));
    }
  }
  result.title = "replay of " + trace.title();
  result.activity = machine->activity();
  command.discard(std::move(machine));
  return result;
}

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
  const Path path = *arguments.operand;
  command.monitor().set_title("replay of " + path.string());
  const auto replay = accel_sim::is_accel_sim_trace(path) ? replay_accel_sim : replay_own;
  Result result =
      experiment.locating_errors([&] { return replay(path, arguments, command, experiment); });
  result.system = experiment.system().title();
  return command.report(std::move(result), experiment);
}

}  // namespace

Command replay_command() {
  return {"replay",
          "TRACE",
          "Time a recorded run, or an Accel-Sim trace, on any system",
          "weftsim replay aes.trace --system h100 --set system.gpus=4",
          with_common_options(
              {{"system", "SYSTEM", "A preset's name, or a system or experiment file"}}),
          replay_trace};
}

}  // namespace weft::cli
