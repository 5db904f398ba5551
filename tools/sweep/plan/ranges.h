// An axis's values as numbers, whatever their unit.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weft::sweep {

/// Both ends count. Exactly one of `step` and `times` is given.
struct RangeText {
  std::string from;
  std::string to;
  std::optional<std::string> step{};
  std::optional<std::string> times{};
};

/// Each value as a config would have it. Throws InputError, also for more than `most` values.
std::vector<std::string> values_in(const RangeText& range, std::size_t most);

/// The values in their smallest unit. None unless all are quantities of one kind, which a
/// double holds exactly: large seeds are better drawn as names than on top of each other.
std::optional<std::vector<double>> magnitudes_of(const std::vector<std::string>& values);

}  // namespace weft::sweep
