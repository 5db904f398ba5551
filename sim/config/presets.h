// Presets: files of settings that a config starts from.
#pragma once

#include <string>
#include <vector>

#include "sim/config/settings.h"

namespace weft {

/// The folder under `configs` for one kind of file: "systems", "gpus", "experiments" and so on.
Path config_folder(std::string_view kind);
std::vector<std::string> config_names(std::string_view kind);
/// `file` itself, unless there is no such file and the folder for `kind` has one of that name.
Path find_config(std::string_view kind, const Path& file);

/// Replaces the `preset` of `system`, `system.gpu` and `system.per_gpu.N` by the settings that they
/// name, recursively. Settings beside a preset override it. `system: NAME` is short for `system:
/// {preset: NAME}`.
Settings expand_presets(Settings settings);

}  // namespace weft
