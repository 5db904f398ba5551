#pragma once

#include <string>
#include <vector>

#include "sim/config/settings.h"

namespace weft::validation {

/// The part of a run that measurement and simulation are compared on.
enum class Extent {
  Kernels,  ///< The sum over all launches, each timed alone between two events.
  Total,    ///< The whole run, copies included, on the host's clock.
};

std::string name_of(Extent extent);
/// Throws InputError.
Extent extent_named(std::string_view name);

struct Case {
  std::string name;
  std::vector<Extent> extents;
  Settings settings;  ///< The workload, and `system.gpus`.
};

/// Reads a suite, or an experiment as a suite of one case. Throws InputError.
/// `file` may also be the name of a suite or experiment that comes with weftsim.
std::vector<Case> read_suite(const std::string& file, const std::vector<std::string>& assignments);

/// Whether the name fits any of the shell patterns, or there are none.
bool is_selected(const std::string& name, const std::vector<std::string>& patterns);

}  // namespace weft::validation
