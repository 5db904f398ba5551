#include "tests/parameters/sensitivity.h"

#include <fmt/format.h>

#include "sim/core/schema.h"
#include "sim/core/text.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

/// Each holds assignments, of which one must change a result.
using Claims = std::map<std::string, std::vector<Strings>>;

Claims claims_about(const Parameter& parameter, const Trials& trials) {
  const std::string& key = parameter.key;
  const std::string value = to_text(parameter.value());
  if (trials.contains(key)) {
    return {{key, {trials.at(key)}}};
  }
  Claims claims;
  if (parameter.form.kind == ValueForm::kChoice) {
    for (const std::string& choice : parameter.form.choices) {
      if (const std::string assignment = fmt::format("{}={}", key, choice); choice != value) {
        claims[assignment] = {{assignment}};
      }
    }
  } else if (parameter.form.kind == ValueForm::kFlag) {
    claims[key] = {{fmt::format("{}={}", key, value != "true")}};
  } else if (value.empty() || to_text(parameter.form.highest).empty()) {
    claims[key] = {};
  } else {
    std::size_t digits = 0;
    const double number = std::stod(value, &digits);
    for (const double factor : {4.0, 0.25}) {
      claims[key].push_back({fmt::format("{}={}{}", key, number * factor, value.substr(digits))});
    }
  }
  return claims;
}

bool changes(const Scenario& scenario, const std::string& baseline,
             const std::vector<Strings>& attempts) {
  return std::ranges::any_of(attempts, [&](const Strings& assignments) {
    try {
      return scenario.observe(scenario.settings + assignments) != baseline;
    } catch (const InputError&) {
      return false;
    }
  });
}

}  // namespace

Strings idle_parameters(const std::string& section, const std::vector<Scenario>& scenarios,
                        const Trials& trials) {
  std::map<std::string, bool> has_effect;
  for (const Scenario& scenario : scenarios) {
    const std::string baseline = scenario.observe(scenario.settings);
    EXPECT_TRUE(baseline == scenario.observe(scenario.settings)) << "a scenario must repeat";
    Settings settings;
    settings.assign_all(Strings{"system=rtx4060ti"} + scenario.settings);
    Experiment experiment(settings);
    const Schema schema(experiment);
    for (const Parameter& parameter : schema.parameters()) {
      const auto starts_key = [&](const std::string& prefix) {
        return parameter.key.starts_with(fmt::format("{}.{}", section, prefix));
      };
      if (!starts_key("") || parameter.key == "workload.name") {
        continue;
      }
      const bool bears = std::ranges::any_of(scenario.prefixes, starts_key);
      if (!bears && &scenario != &scenarios.front()) {
        continue;
      }
      for (const auto& [claim, attempts] : claims_about(parameter, trials)) {
        bool& known = has_effect[claim];
        known = known || (bears && changes(scenario, baseline, attempts));
      }
    }
  }
  Strings idle;
  for (const auto& [claim, known] : has_effect) {
    if (!known) {
      idle.push_back(claim);
    }
  }
  return idle;
}

std::string observe_workload(const Strings& settings) {
  const Scratch folder;
  const Scratch outputs;
  // A trial gives only the output's name.
  Strings placed = Strings{"workload.output=out"} + settings;
  for (std::string& setting : placed) {
    if (setting.starts_with("workload.output=")) {
      setting = "workload.output=" + outputs.path(std::string(split(setting, '=').back()));
    }
  }
  const Outcome outcome = weftsim(
      {"run", folder.write("e.yaml", "system: rtx4060ti"), "--json", folder.path("r")}, placed);
  if (outcome.status > 1) {
    throw InputError(outcome.err);
  }
  const Json result = Json::parse(folder.read("r"));
  std::string observed =
      result.at("time_s").dump() + result.at("counters").dump() + result.at("verified").dump();
  for (const std::string& name : outputs.names()) {
    observed += name + outputs.read(name);
  }
  return observed;
}

}  // namespace weft::test
