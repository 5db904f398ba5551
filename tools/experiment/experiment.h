#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/platform/system.h"
#include "sim/config/settings.h"
#include "sim/report/result.h"

namespace weft {

/// A system and, except for a replay, a workload, with all their settings checked.
class Experiment {
 public:
  /// `file` may also be the name of one of the experiments that come with weftsim.
  /// `assignments` are the command line's KEY=VALUE. Both throw InputError.
  static Experiment from_file(const std::string& file, const std::vector<std::string>& assignments);
  static Experiment of_system(const std::string& system,
                              const std::vector<std::string>& assignments);
  /// The first for an experiment, and the second for a system.
  static Experiment of_either(const std::string& name, const std::vector<std::string>& assignments);

  /// What `from_file` starts from, with presets not yet expanded.
  static Settings read(const std::string& file, const std::vector<std::string>& assignments = {});

  /// Presets in the settings are expanded. There is a workload if any setting is about one.
  explicit Experiment(const Settings& settings);

  void describe(Schema& schema);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] bool has_workload() const { return workload_ != nullptr; }
  [[nodiscard]] Workload& workload() { return *workload_; }
  [[nodiscard]] ResolvedConfig resolved();

  /// Calls `action`, and adds the file and line to any SettingError that it throws.
  template <class Action>
  auto locating_errors(Action action) const {
    try {
      return action();
    } catch (const SettingError& error) {
      throw settings_.locate(error);
    }
  }

 private:
  void describe_workload_name(Schema& schema);

  Settings settings_;
  System system_;
  std::size_t workload_kind_ = 0;
  std::unique_ptr<Workload> workload_;
};

}  // namespace weft
