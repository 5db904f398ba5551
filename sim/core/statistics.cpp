#include "sim/core/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft {

double quantile(std::vector<double> samples, double share) {
  std::sort(samples.begin(), samples.end());
  const double place = share * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)],
                   place - std::floor(place));
}

std::optional<double> correlation(std::span<const double> x, std::span<const double> y) {
  const auto covariance = [](std::span<const double> a, std::span<const double> b) {
    const double mean_a = std::reduce(a.begin(), a.end()) / static_cast<double>(a.size());
    const double mean_b = std::reduce(b.begin(), b.end()) / static_cast<double>(b.size());
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                              [&](double p, double q) { return (p - mean_a) * (q - mean_b); });
  };
  const double scale = x.size() < 2 ? 0 : std::sqrt(covariance(x, x) * covariance(y, y));
  return scale == 0 ? std::nullopt : std::optional{covariance(x, y) / scale};
}

}  // namespace weft
