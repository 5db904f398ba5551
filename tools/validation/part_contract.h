// The one test that every part must pass, at each position that it fits.
#pragma once

#include <string>
#include <vector>

namespace weft {

/// The keys that can put the part in a position. Throws InputError if there is no such part.
std::vector<std::string> keys_for_part(const std::string& name);

/// Runs the contract's kernels on a small system with the part under that key. They must give right
/// results, also with perturbed latencies, and the same times and counters with other threads and
/// windows. Returns what has failed, or nothing. Throws InputError for a wrong assignment.
std::string contract_failure(const std::string& name, const std::string& key,
                             std::vector<std::string> assignments = {});

}  // namespace weft
