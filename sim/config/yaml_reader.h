#pragma once

#include <string>

#include "sim/config/settings.h"

namespace weft {

/// The version of the config format that this build reads. A file may state it as `version`.
constexpr unsigned kConfigVersion = 1;

/// Reads a YAML file into settings whose keys start with `section`.
///
/// Every value stays text until a parameter reads it, so YAML's own guesses at types (a key of
/// digits as a number, "off" as false) never apply.
Settings read_yaml(const Path& file, const std::string& section = {});

}  // namespace weft
