// The one test that every part must pass, at each position that it fits.
#pragma once

#include <string>
#include <vector>

#include "sim/core/units.h"

namespace weft {

struct ContractResult {
  std::string key;      ///< That has put the part in its position.
  std::string failure;  ///< Empty if it has passed.
};

/// Runs the contract's kernels on a small system with the part. They must give right results, also
/// with perturbed latencies, and the same times and counters with other threads and windows.
/// `assignments` may set the part's parameters. Throws InputError if there is no such part.
std::vector<ContractResult> check_part(const std::string& name,
                                       const std::vector<std::string>& assignments = {});

}  // namespace weft
