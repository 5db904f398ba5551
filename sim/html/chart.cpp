#include "sim/html/chart.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/value_text.h"

namespace weft::html {
namespace {

// The plotted area, in the picture's units.
constexpr double kLeft = 84;
constexpr double kTop = 60;
constexpr double kWidth = 440;
constexpr double kLetterWidth = 7;
constexpr double kLegendRow = 18;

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

double width_of(std::string_view text) { return kLetterWidth * static_cast<double>(text.size()); }

Markup line_of(const Series& series, const std::string& points) {
  constexpr std::array kDashes{"none", "7 4", "2 3", "9 3 2 3"};
  const bool is_guide = series.kind == Series::Kind::Guide;
  if (series.kind == Series::Kind::Dots) {
    return {};
  }
  return markup(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='{}' stroke-dasharray='{}'/>\n",
      points, is_guide ? "#777" : colour_at(series.colour), is_guide ? 1.2 : 2,
      kDashes.at(series.dashes % kDashes.size()));
}

Markup dot_of(const Series& series, double x, double y, std::string_view tooltip) {
  if (series.kind == Series::Kind::Guide) {
    return {};
  }
  return markup(
      "<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}' opacity='0.8'><title>{}</title></circle>\n",
      x, y, colour_at(series.colour), tooltip);
}

class ChartDrawing {
 public:
  explicit ChartDrawing(const Chart& chart)
      : chart_(chart), x_(chart, chart.x, &Mark::x), y_(chart, chart.y, &Mark::y) {}

  [[nodiscard]] Markup grid() const {
    Markup svg;
    double free_from = -kLeft;
    for (const Tick& tick : x_.ticks()) {
      const double x = kWidth * x_.share(tick.value);
      if (x - width_of(tick.label) / 2 >= free_from) {
        free_from = x + width_of(tick.label) / 2 + 4;
        svg += markup("<path d='M{:.1f} 0v{}' stroke='#e4e4e4'/>", x, chart_.height) +
               text_at(x, chart_.height + 18, "middle", tick.label);
      }
    }
    for (const Tick& tick : y_.ticks()) {
      const double y = chart_.height * (1 - y_.share(tick.value));
      svg += markup("<path d='M0 {:.1f}h{}' stroke='#e4e4e4'/>", y, kWidth) +
             text_at(-6, y + 4, "end", tick.label);
    }
    return svg + markup("<path d='M0 0v{}h{}' fill='none' stroke='#999'/>", chart_.height, kWidth) +
           text_at(kWidth / 2, chart_.height + 40, "middle", chart_.x.title) +
           markup("<g transform='rotate(-90)'>{}</g>",
                  text_at(-chart_.height / 2, 16 - kLeft, "middle", chart_.y.title));
  }

  [[nodiscard]] Markup plotted(const Series& series) const {
    std::string points;
    Markup dots;
    for (const Mark& mark : series.marks) {
      if (x_.can_show(mark.x) && y_.can_show(mark.y)) {
        const double x = kWidth * x_.share(mark.x);
        const double y = chart_.height * (1 - y_.share(mark.y));
        points += fmt::format("{:.1f},{:.1f} ", x, y);
        dots += dot_of(series, x, y, mark.tooltip);
      }
    }
    // An inner picture cuts off what lies outside it.
    return markup("<svg width='{}' height='{}'>{}</svg>{}", kWidth, chart_.height,
                  line_of(series, points), dots);
  }

 private:
  const Chart& chart_;
  Scale x_;
  Scale y_;
};

}  // namespace

Markup chart_svg(const Chart& chart) {
  const ChartDrawing drawing(chart);
  Markup svg =
      markup("<g font-size='15' font-weight='bold'>{}</g>", text_at(0, -36, "start", chart.title)) +
      text_at(0, -16, "start", chart.subtitle) + drawing.grid();
  double width = std::max({kWidth + 24, 1.25 * width_of(chart.title), width_of(chart.subtitle)});
  double legend_y = 8;
  for (const Series& series : chart.series) {
    svg += drawing.plotted(series);
    if (!series.name.empty()) {
      svg += line_of(series, fmt::format("{1},{0} {2},{0}", legend_y, kWidth + 12, kWidth + 48)) +
             dot_of(series, kWidth + 30, legend_y, "") +
             text_at(kWidth + 54, legend_y + 4, "start", series.name);
      width = std::max(width, kWidth + 62 + width_of(series.name));
      legend_y += kLegendRow;
    }
  }
  return picture(kLeft + width, kTop + std::max(chart.height + 52, legend_y), chart.title,
                 markup("<g transform='translate({} {})'>\n{}</g>", kLeft, kTop, svg));
}

Markup picture(double width, double height, std::string_view description, const Markup& content) {
  return markup(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0:.0f} {1:.0f}' width='{0:.0f}' "
      "role='img' aria-label='{2}' font-family='sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{3}</svg>\n",
      width, height, description, content);
}

Markup text_at(double x, double y, const char* anchor, std::string_view text) {
  return markup("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, text);
}

const char* colour_at(std::size_t index) {
  constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
                                "#332288", "#882255", "#999933", "#555555", "#44aa99", "#aaaaaa"};
  return kColours.at(index % kColours.size());
}

std::string number_label(double number) {
  return number < 1 ? fmt::format("{:.3g}", number) : brief(number);
}

std::string seconds_label(double time) { return time == 0 ? "0" : brief(from_seconds(time)); }

std::string bytes_label(double size) {
  return brief(Bytes{static_cast<std::uint64_t>(std::round(size))});
}

std::string rate_label(double bytes_a_second) {
  return brief(Bandwidth{static_cast<std::uint64_t>(std::round(bytes_a_second))});
}

}  // namespace weft::html
