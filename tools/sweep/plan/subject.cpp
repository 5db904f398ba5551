#include "tools/sweep/plan/subject.h"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "sim/config/presets.h"
#include "sim/core/text.h"
#include "sim/trace/accel_sim/reader/trace_folder.h"
#include "sim/trace/native/trace_file.h"
#include "tools/cuda/launcher/program_file.h"
#include "tools/experiment/backend.h"
#include "tools/experiment/experiment.h"
#include "tools/sweep/plan/sweep_file.h"
#include "tools/sweep/points/point_folder.h"

namespace weft::sweep {
namespace {

std::optional<Setting> single_setting(const Settings& point, const std::string& key) {
  const std::vector<Setting> items = items_of(point, key);
  if (items.size() > 1) {
    throw items[1].error(fmt::format("{} takes one value; for several, make it an axis", key));
  }
  return items.empty() ? std::nullopt : std::optional{items.front()};
}

/// Calls `check`, and blames the setting for any InputError.
template <class Check>
auto blaming(const Setting& setting, Check check) {
  try {
    return check();
  } catch (const InputError& error) {
    throw setting.error(error.what());
  }
}

Experiment experiment_of(const Settings& point) {
  Settings settings;
  if (const auto base = single_setting(point, "experiment")) {
    const Path named = find_config("experiments", *base->value);
    std::error_code unreadable;
    const bool is_beside =
        named == *base->value || std::filesystem::is_regular_file(path_in(*base), unreadable);
    settings = blaming(*base, [&] { return Experiment::read(is_beside ? path_in(*base) : named); });
  }
  // In the long form, a preset overrides the experiment's whichever form that has.
  for (const char* section : {"system", "workload"}) {
    const Settings overrides = point.section(section);
    for (Setting setting : overrides.all()) {
      const bool is_preset = setting.key == "system" || setting.key == "system.gpu";
      setting.key += is_preset && setting.value ? ".preset" : "";
      settings.set(std::move(setting));
    }
  }
  return Experiment(settings);
}

void add_options(Subject& subject, const Settings& point) {
  const auto add = [&](const char* key, const char* option, auto read) {
    if (const auto setting = single_setting(point, key)) {
      blaming(*setting, [&] { return read(*setting->value); });
      subject.arguments.insert(subject.arguments.end(), {option, *setting->value});
    }
  };
  add("backend", "--backend", backend_named);
  add("jitter", "--jitter", parse<std::uint64_t>);
  add("max_time", "--max-time", parse<Time>);
  // Within a suite or among designs, `none` takes back what the others have.
  if (const auto region = single_setting(point, "region"); region && region->value != "none") {
    add("region", "--region", RegionChoice::parse);
    add("warm", "--warm", Warmth::parse);
  } else if (const auto warm = single_setting(point, "warm"); warm && !region) {
    throw warm->error("it says how a region begins; add region");
  }
  add("host_clock", "--host-clock", [&](std::string_view name) {
    if (subject.arguments.front() != "exec") {
      throw InputError("only a program reads the host's clock");
    }
    return index_among({"real", "simulated"}, name);
  });
  for (const std::string key : {"diagnose", "sample"}) {
    const auto setting = single_setting(point, key);
    if (setting && blaming(*setting, [&] { return parse<bool>(*setting->value); })) {
      if (subject.arguments.front() == "replay" && key == "diagnose") {
        throw setting->error("this is for a workload or a program, not for a trace");
      }
      subject.arguments.push_back("--" + key);
    }
  }
  subject.arguments.insert(subject.arguments.end(), {"--json", kResultFromWork});
}

/// A point runs in a folder of its own, where it reads the user's inputs and keeps its output.
void add_workload(Subject& subject, const Workload& workload) {
  subject.arguments = {"run", kConfigFromWork};
  for (auto& [key, value] : subject.config) {
    const std::string text = to_text(value);
    if (key == "workload.output" && !workload.output_file().empty()) {
      value = (kWorkFolder / workload.output_file().filename()).string();
    } else if (!text.empty() && std::ranges::count(workload.input_files(), Path{text}) != 0) {
      value = subject.inputs.emplace_back(path_in({key, text, {}, {}})).string();
    }
  }
}

void add_trace(Subject& subject, const Setting& trace) {
  const Path path = path_in(trace);
  subject.arguments = {"replay", path, "--system", kConfigFromWork};
  blaming(trace, [&] {
    if (accel_sim::is_accel_sim_trace(path)) {
      const accel_sim::TraceFolder checked(
          path, [&](const Path& file) { subject.inputs.push_back(file); });
    } else {
      const trace::TraceFile checked(subject.inputs.emplace_back(path));
    }
  });
}

void add_program_words(Subject& subject, const std::vector<Setting>& command,
                       const System& system) {
  const Setting& name = command.front();
  std::error_code unreadable;
  const bool is_on_path = name.value->find('/') == std::string::npos &&
                          !std::filesystem::is_regular_file(path_in(name), unreadable);
  const Path file = std::filesystem::absolute(blaming(name, [&] {
    return cuda::launcher::check_program(is_on_path ? *name.value : path_in(name).string(),
                                         system.info());
  }));
  subject.arguments.insert(subject.arguments.end(), {"--", subject.inputs.emplace_back(file)});
  for (const Setting& word : std::span{command}.subspan(1)) {
    const bool is_input = std::filesystem::is_regular_file(path_in(word), unreadable);
    subject.arguments.push_back(is_input ? subject.inputs.emplace_back(path_in(word)).string()
                                         : *word.value);
  }
}

/// Those that are set. They choose its algorithms.
std::set<std::string> variables_of_nccl() {
  std::set<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (const std::string_view text = *entry; text.starts_with("NCCL_")) {
      names.emplace(text.substr(0, text.find('=')));
    }
  }
  return names;
}

}  // namespace

Subject subject_of(const Settings& point) {
  Experiment experiment = experiment_of(point);
  const auto trace = single_setting(point, "trace");
  const std::vector<Setting> program = items_of(point, "program");
  const bool has_workload = !experiment.settings().section("workload").all().empty();
  if (std::ranges::count(std::array{has_workload, trace.has_value(), !program.empty()}, true) !=
      1) {
    throw InputError(
        "a sweep needs exactly one of these: an experiment or workload, a trace, a program");
  }
  Subject subject{experiment.resolved(), {"exec", "--system", kConfigFromWork}, {}};
  if (has_workload) {
    add_workload(subject, experiment.workload());
  } else if (trace) {
    add_trace(subject, *trace);
  }
  add_options(subject, point);
  if (!program.empty()) {
    add_program_words(subject, program, experiment.system());
    subject.variables = {"CUDA_VISIBLE_DEVICES", "CUDA_LAUNCH_BLOCKING", "LD_LIBRARY_PATH",
                         "LD_PRELOAD"};
    std::ranges::copy(variables_of_nccl(), std::back_inserter(subject.variables));
  }
  return subject;
}

}  // namespace weft::sweep
