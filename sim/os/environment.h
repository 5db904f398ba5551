// What this process has inherited: its variables, and its search path.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/core/files.h"

namespace weft {

/// The file that a shell would run for this name.
std::optional<Path> find_executable(const std::string& name);

/// This process's NAME=VALUE entries, but for those of the given names.
std::vector<std::string> environment_without(const std::vector<std::string>& names);

}  // namespace weft
