// A comparison as a scatter plot, with logarithmic axes.
#include "sim/report/html/chart.h"
#include "tools/validation/comparison.h"

namespace weft::validation {
namespace {

std::string tooltip_of(const ComparedCase& one) {
  return fmt::format(
      "{}: {}\n{} measured, {} simulated", one.name,
      one.comparable ? fmt::format("{:+.1f}%", one.error_percent()) : "not comparable",
      html::seconds_label(seconds(one.measured.median)),
      html::seconds_label(seconds(one.simulated)));
}

}  // namespace

std::string comparison_svg(const Comparison& comparison) {
  using html::Series;
  std::vector<Series> series{{"Kernels", Series::Kind::Dots, 0},
                             {"Whole runs", Series::Kind::Dots, 1}};
  std::vector<double> times;  // Both axes get the same range.
  for (const ComparedCase& one : comparison.cases) {
    const html::Mark mark{seconds(one.measured.median), seconds(one.simulated), tooltip_of(one)};
    series.at(index_of(one.extent)).marks.push_back(mark);
    times.insert(times.end(), {mark.x, mark.y});
  }
  for (const double factor : {1.0, 1.15, 0.85}) {
    series.insert(series.begin(), {"",
                                   Series::Kind::Guide,
                                   0,
                                   factor == 1 ? 0U : 2U,
                                   {{1e-9, 1e-9 * factor}, {1e4, 1e4 * factor}}});
  }
  const auto mean = comparison.mean_error_percent();
  return html::chart_svg(
             {.title = comparison.card.device.name,
              .subtitle =
                  mean ? fmt::format("Mean absolute error {:.1f}%. The dashed lines are 15% off.",
                                     *mean)
                       : "These times are not comparable.",
              .x = {"Measured", html::seconds_label, true, {}, times},
              .y = {"Simulated", html::seconds_label, true, {}, times},
              .series = series,
              .height = 440})
      .code();
}

}  // namespace weft::validation
