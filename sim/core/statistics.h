#pragma once

#include <optional>
#include <span>
#include <vector>

namespace weft {

/// The value below which this share of the samples lie, interpolated. There must be some.
double quantile(std::vector<double> samples, double share);

/// Pearson's coefficient. None if either series is constant, or there are fewer than two pairs.
std::optional<double> correlation(std::span<const double> x, std::span<const double> y);

}  // namespace weft
