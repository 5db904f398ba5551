// Where values lie on a chart's axis, and which of them get a tick.
#pragma once

#include <algorithm>
#include <cmath>

#include "sim/report/html/chart.h"

namespace weft::html {

/// Maps an axis's values to shares of its length.
class Scale {
 public:
  Scale(const Chart& chart, const ChartAxis& axis, double Mark::*coordinate) : axis_(axis) {
    std::vector<double> values = axis.must_reach;
    for (const Series& series : chart.series) {
      for (const Mark& mark : series.marks) {
        if (series.kind != Series::Kind::Guide) {
          values.push_back(mark.*coordinate);
        }
      }
    }
    for (const Tick& tick : axis.ticks) {
      values.push_back(tick.value);
    }
    std::erase_if(values, [&](double value) { return !can_show(value); });
    if (!values.empty()) {
      fit(along(std::ranges::min(values)), along(std::ranges::max(values)));
    }
  }

  [[nodiscard]] bool can_show(double value) const { return std::isfinite(along(value)); }
  [[nodiscard]] double share(double value) const { return (along(value) - low_) / (high_ - low_); }

  [[nodiscard]] std::vector<Tick> ticks() const {
    std::vector<Tick> ticks = axis_.ticks;
    if (ticks.empty()) {
      for (const double value : axis_.logarithmic ? round_ratios() : round_steps()) {
        ticks.push_back({value, axis_.label_of(value)});
      }
    }
    std::erase_if(ticks, [&](const Tick& tick) {
      return !can_show(tick.value) || share(tick.value) < 0 || share(tick.value) > 1;
    });
    return ticks;
  }

 private:
  [[nodiscard]] double along(double value) const {
    return axis_.logarithmic ? std::log10(value) : value;
  }

  void fit(double low, double high) {
    const bool from_zero = !axis_.logarithmic && axis_.ticks.empty() && low >= 0;
    low = from_zero ? 0 : low;
    // Wide enough for two round numbers, where there are to be any.
    const double least = axis_.logarithmic && axis_.ticks.empty() ? 0.7 - (high - low) : 0;
    const double margin = std::max(high > low ? 0.06 * (high - low) : 0.5, least / 2);
    low_ = from_zero ? 0 : low - margin;
    high_ = high + margin;
  }

  [[nodiscard]] std::vector<double> round_steps() const {
    const double rough = (high_ - low_) / 7;
    double step = std::pow(10, std::floor(std::log10(rough)));
    for (const double factor : {2.0, 2.5, 2.0}) {
      step *= step < rough ? factor : 1;
    }
    std::vector<double> values;
    for (auto count = std::llround(low_ / step); static_cast<double>(count) * step <= high_;
         ++count) {
      values.push_back(static_cast<double>(count) * step);
    }
    return values;
  }

  [[nodiscard]] std::vector<double> round_ratios() const {
    const auto digits = high_ - low_ > 3 ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0};
    std::vector<double> values;
    for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
      for (const double digit : digits) {
        values.push_back(digit * std::pow(10, decade));
      }
    }
    return values;
  }

  const ChartAxis& axis_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace weft::html
