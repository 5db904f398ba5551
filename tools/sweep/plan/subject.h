// What one point runs: an experiment, a trace or a CUDA program.
#pragma once

#include "sim/config/settings.h"
#include "sim/report/result.h"

namespace weft::sweep {

struct Subject {
  ResolvedConfig config;
  std::vector<std::string> arguments;  ///< For weftsim, in the point's working folder.
  std::vector<Path> inputs;
  std::vector<std::string> variables{};  ///< Those of the environment that can change its result.
};

/// Checks all that can be checked without running it. Throws InputError.
Subject subject_of(const Settings& point);

}  // namespace weft::sweep
