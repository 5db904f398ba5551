// What it takes to start another program.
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

/// The list that `execve` takes. It points into `words`.
std::vector<char*> c_strings(std::vector<std::string>& words);

}  // namespace weft
