// One metric of a sweep, as a plot.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/sweep/plan/ranges.h"
#include "tools/sweep/results/best_points.h"
#include "tools/sweep/results/drawn_labels.h"

namespace weft::sweep {
namespace {

constexpr std::size_t kMostLines = 48;
/// Values that span more than this factor get a logarithmic axis.
constexpr double kWidestLinearSpan = 20;

std::string step_text(const Axis& axis, std::size_t step) {
  std::vector<std::string> values;
  values.reserve(axis.strands.size());
  for (const Strand& strand : axis.strands) {
    values.push_back(html::setting_label(strand.key, *strand.steps[step].value));
  }
  return fmt::format("{}", fmt::join(values, " + "));
}

std::string keys_text(const Axis& axis) {
  std::vector<std::string> keys(axis.strands.size());
  std::ranges::transform(axis.strands, keys.begin(), &Strand::key);
  return fmt::format("{}", fmt::join(keys, " + "));
}

/// Whether the values are spaced more evenly by their ratios than by their differences.
bool grows_by_factors(std::vector<double> values) {
  std::ranges::sort(values);
  if (values.size() < 3 || values.front() <= 0) {
    return false;
  }
  const double middle = std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  return std::abs(middle - std::sqrt(values.front() * values.back())) <
         std::abs(middle - std::midpoint(values.front(), values.back()));
}

/// Gives the axis a tick for each step, and says whether they are numbers rather than names.
bool lay_out(const Axis& axis, html::ChartAxis& drawn) {
  std::vector<std::string> values;
  values.reserve(axis.length());
  for (const Setting& step : axis.strands.front().steps) {
    values.push_back(*step.value);
  }
  const auto magnitudes = magnitudes_of(values);
  drawn.title = axis.strands.size() == 1 || !magnitudes
                    ? keys_text(axis)
                    : fmt::format("{} ({})", axis.strands.front().key, axis.name);
  drawn.logarithmic = magnitudes && grows_by_factors(*magnitudes);
  for (std::size_t step = 0; step < values.size(); ++step) {
    drawn.ticks.push_back(
        magnitudes ? html::Tick{(*magnitudes)[step],
                                html::setting_label(axis.strands.front().key, values[step])}
                   : html::Tick{static_cast<double>(step), step_text(axis, step)});
  }
  return magnitudes.has_value();
}

/// The second axis picks a line's colour, and all further ones its dashes.
html::Series empty_series(const std::vector<Axis>& axes, std::size_t line, std::size_t lines) {
  const std::vector<std::size_t> steps = steps_at(axes, line);
  std::vector<std::string> names;
  for (std::size_t axis = 1; axis < axes.size(); ++axis) {
    names.push_back(step_text(axes[axis], steps[axis]));
  }
  const std::size_t patterns = axes.size() > 1 ? lines / axes[1].length() : 1;
  return {fmt::format("{}", fmt::join(names, ", ")), html::Series::Kind::Line, line / patterns,
          line % patterns};
}

std::string metric_title(const Results& results, const std::string& metric) {
  std::set<std::string> units;
  for (const Row& row : results.rows) {
    units.insert(row.is_ok() ? to_text(row.metric("work.unit")) : "");
  }
  units.erase("");
  return metric.starts_with("work.per_") && units.size() == 1
             ? fmt::format("{} ({} a second)", metric, *units.begin())
             : metric;
}

std::string tooltip_of(const Results& results, std::size_t point, const std::string& metric) {
  const Row& row = results.rows[point];
  const std::string bound = to_text(row.metric("bound"));
  return fmt::format("{}: {}{}", drawn_point_title(results.sweep, point),
                     drawn_metric_label(metric, row.metric(metric)),
                     bound.empty() ? "" : "; bound: " + bound);
}

}  // namespace

html::Chart chart_of(const Results& results, const std::string& metric) {
  const std::vector<Axis>& axes = results.sweep.axes;
  const std::size_t lines = results.rows.size() / axes.front().length();
  html::Chart chart{results.sweep.name, {}, {}, {metric_title(results, metric), [metric](double y) {
                                                   return drawn_metric_label(metric, y);
                                                 }}};
  for (std::size_t axis = 1; axis < axes.size(); ++axis) {
    chart.subtitle += (axis == 1 ? "By " : ", ") + keys_text(axes[axis]);
  }
  if (lines > kMostLines) {
    chart.subtitle += fmt::format(": the first {} of {}", kMostLines, lines);
  }
  const bool is_numeric = lay_out(axes.front(), chart.x);
  const BestPoints best = best_points(results, metric).value_or(BestPoints{});

  std::vector<double> heights;
  for (std::size_t line = 0; line < std::min(lines, kMostLines); ++line) {
    html::Series series = empty_series(axes, line, lines);
    for (std::size_t step = 0; step < axes.front().length(); ++step) {
      const std::size_t point = step * lines + line;
      const Row& row = results.rows[point];
      if (const auto y = number_in(row.metric(metric)); y && row.is_ok()) {
        series.marks.push_back({chart.x.ticks[step].value, heights.emplace_back(*y),
                                tooltip_of(results, point, metric)});
        if (best.has(point)) {
          series.marks.back().is_ringed = true;
          series.marks.back().tooltip += "; the best";
          chart.ring_name = "best";
        }
      }
    }
    std::ranges::stable_sort(series.marks, {}, &html::Mark::x);
    // Between names there is nothing for a line to pass through, but its dashes tell series apart.
    series.kind = is_numeric || axes.size() > 2 ? series.kind : html::Series::Kind::Dots;
    chart.series.push_back(std::move(series));
  }
  std::ranges::stable_sort(chart.x.ticks, {}, &html::Tick::value);
  std::ranges::sort(heights);
  chart.y.logarithmic = !heights.empty() && heights.front() > 0 &&
                        heights.back() > kWidestLinearSpan * heights.front();
  return chart;
}

}  // namespace weft::sweep
