#include "tools/validation/suite.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/config/presets.h"
#include "sim/config/yaml_reader.h"
#include "sim/core/text.h"
#include "tools/experiment/experiment.h"

namespace weft::validation {
namespace {

const std::vector<std::string> kExtentNames{"kernels", "total"};
const std::vector<Extent> kAllExtents{Extent::Kernels, Extent::Total};

/// What a card needs of an experiment: the rest of the system is whatever the card is.
Settings for_a_card(const Experiment& experiment) {
  Settings settings = experiment.settings().section("workload");
  settings.set_all(experiment.settings().section("system.gpus"));
  settings.take("workload.output");
  return settings;
}

void add_setting(std::vector<Case>& cases, Setting setting) {
  const auto parts = split(setting.key, '.');
  if (parts.size() < 3 || parts[0] != "cases") {
    throw setting.error("a suite has only cases, each with a name, a workload and perhaps a span");
  }
  auto own =
      std::find_if(cases.begin(), cases.end(), [&](auto& one) { return one.name == parts[1]; });
  if (own == cases.end()) {
    own = cases.insert(cases.end(), {std::string(parts[1]), kAllExtents, {}});
    own->settings.set({"workload", {}, setting.origin, {}});
  }
  if (parts.size() == 3 && parts[2] == "span") {
    try {
      own->extents = {extent_named(setting.value.value_or(""))};
    } catch (const InputError& error) {
      throw setting.error(error.what());
    }
    return;
  }
  setting.key = fmt::format("{}", fmt::join(parts.begin() + 2, parts.end(), "."));
  own->settings.set(std::move(setting));
}

}  // namespace

std::string name_of(Extent extent) { return kExtentNames.at(index_of(extent)); }

Extent extent_named(std::string_view name) {
  return static_cast<Extent>(index_among(kExtentNames, name));
}

std::vector<Case> read_suite(const std::string& file, const std::vector<std::string>& assignments) {
  const Path path = find_config("experiments", find_config("suites", file));
  const Settings all = read_yaml(path);
  if (all.section("cases").all().empty()) {
    return {{path.stem(), kAllExtents, for_a_card(Experiment::from_file(path, assignments))}};
  }
  std::vector<Case> cases;
  for (const Setting& setting : all.all()) {
    add_setting(cases, setting);
  }
  for (Case& one : cases) {
    one.settings.assign_all(assignments);
    one.settings = for_a_card(Experiment(one.settings));
  }
  return cases;
}

bool is_selected(const std::string& name, const std::vector<std::string>& patterns) {
  return patterns.empty() ||
         std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) {
           return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
         });
}

}  // namespace weft::validation
