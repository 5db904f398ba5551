// Simulated times beside measured ones.
#pragma once

#include "tools/validation/measurement.h"

namespace weft::validation {

constexpr unsigned kComparisonVersion = 1;

struct ComparedCase {
  std::string name;
  Extent extent = Extent::Kernels;
  Timing measured;
  Time simulated;
  std::uint64_t warp_instructions = 0;
  bool same_output = false;
  bool comparable = true;  ///< Whether the card's system was as large as the simulated one.

  [[nodiscard]] double error_percent() const { return 100 * (simulated / measured.median - 1); }
};

struct Comparison {
  CardInfo card;
  std::string system;
  std::vector<ComparedCase> cases;
  std::vector<std::string> warnings;

  // These cover the comparable cases, and are empty if there are none.
  [[nodiscard]] std::optional<double> mean_error_percent() const;
  [[nodiscard]] const ComparedCase* worst() const;
  /// Of the times' logarithms, since the longest cases would otherwise decide it alone.
  [[nodiscard]] std::optional<double> correlation() const;
  [[nodiscard]] bool same_outputs() const;
};

/// Simulates each measured case on the system that the settings describe.
Comparison compare(const Measurement& measurement, const Settings& system,
                   const StatusLine& status);

/// A table that reads well on a terminal and as Markdown.
std::string comparison_text(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);
std::string comparison_svg(const Comparison& comparison);
std::string comparison_page(const Comparison& comparison);

}  // namespace weft::validation
