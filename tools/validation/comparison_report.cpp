// A comparison as a table, as CSV and as JSON.
#include <fmt/format.h>

#include "sim/report/json.h"
#include "tools/validation/comparison.h"

namespace weft::validation {
namespace {

/// In quotes, and never something that a spreadsheet would run as a formula.
std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

std::string verdict_lines(const Comparison& comparison) {
  std::string text;
  if (const ComparedCase* worst = comparison.worst()) {
    text += fmt::format("Mean absolute error {:.1f}%; worst {:+.1f}% ({})",
                        *comparison.mean_error_percent(), worst->error_percent(), worst->name);
    if (const auto correlation = comparison.correlation()) {
      text += fmt::format("; correlation of log times {:.4f}", *correlation);
    }
    text += ".\n";
  }
  return text + (comparison.same_outputs() ? "All outputs are bit-identical.\n"
                                           : "Some outputs DIFFER from the card's.\n");
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  std::size_t width = 4;
  for (const ComparedCase& one : comparison.cases) {
    width = std::max(width, one.name.size());
  }
  const auto row = [&](const auto&... cells) {
    return fmt::format("| {1:<{0}} | {2:<7} | {3:>9} | {4:>6} | {5:>9} | {6:>7} | {7:<7} |\n",
                       width, cells...);
  };
  const CardInfo& card = comparison.card;
  std::string text =
      fmt::format("Measured on {} at {:.0f} MHz (driver {}); simulated as {}.\n\n",
                  card.device.name, card.device.clock / 1_MHz, card.driver, comparison.system);
  text += row("Case", "Span", "Measured", "Spread", "Simulated", "Error", "Output");
  text += row(std::string(width, '-'), "-------",
              "--------:", "-----:", "--------:", "------:", "-------");
  for (const ComparedCase& one : comparison.cases) {
    text += row(one.name, name_of(one.extent), brief(one.measured.median),
                fmt::format("{:.1f}%", 100 * one.measured.spread), brief(one.simulated),
                one.comparable ? fmt::format("{:+.1f}%", one.error_percent()) : "n/a",
                one.same_output ? "same" : "DIFFERS");
  }
  return text + "\n" + verdict_lines(comparison);
}

std::string comparison_csv(const Comparison& comparison) {
  std::string text =
      "case,span,measured_s,spread,simulated_s,error_percent,warp_instructions,same_output\n";
  for (const ComparedCase& one : comparison.cases) {
    text += fmt::format("{},{},{},{},{},{},{},{}\n", csv_text(one.name), name_of(one.extent),
                        seconds(one.measured.median), one.measured.spread, seconds(one.simulated),
                        one.comparable ? fmt::format("{:.2f}", one.error_percent()) : "",
                        one.warp_instructions, one.same_output);
  }
  return text;
}

std::string comparison_json(const Comparison& comparison) {
  const auto optional = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  const ComparedCase* worst = comparison.worst();
  Json json{{"schema", kComparisonVersion},
            {"kind", "comparison"},
            {"card", comparison.card.device.name},
            {"system", comparison.system},
            {"mean_error_percent", optional(comparison.mean_error_percent())},
            {"worst_error_percent", worst != nullptr ? Json(worst->error_percent()) : Json()},
            {"correlation", optional(comparison.correlation())},
            {"same_outputs", comparison.same_outputs()},
            {"warnings", comparison.warnings},
            {"cases", Json::array()}};
  for (const ComparedCase& one : comparison.cases) {
    json["cases"].push_back({{"name", one.name},
                             {"span", name_of(one.extent)},
                             {"measured_s", seconds(one.measured.median)},
                             {"spread", one.measured.spread},
                             {"simulated_s", seconds(one.simulated)},
                             {"error_percent", one.comparable ? Json(one.error_percent()) : Json()},
                             {"warp_instructions", one.warp_instructions},
                             {"same_output", one.same_output}});
  }
  return json_text(json);
}

}  // namespace weft::validation
