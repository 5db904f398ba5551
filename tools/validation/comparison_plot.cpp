// A comparison as a scatter plot, with logarithmic axes.
#include <fmt/format.h>

#include <cmath>

#include "tools/validation/comparison.h"

namespace weft::validation {
namespace {

// The plot's square, in the picture's units.
constexpr double kLeft = 70;
constexpr double kTop = 60;
constexpr double kSide = 440;
constexpr double kBand = 1.15;
constexpr std::array kExtentColours{"#0072b2", "#d55e00"};

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>') {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

/// Both axes: the same range of seconds, a little wider than the data.
struct LogAxis {
  explicit LogAxis(const Comparison& comparison) {
    for (const ComparedCase& one : comparison.cases) {
      for (const Time time : {one.measured.median, one.simulated}) {
        low = std::min(low, seconds(time) / 1.5);
        high = std::max(high, seconds(time) * 1.5);
      }
    }
  }

  [[nodiscard]] double share(double value) const {
    return std::log(value / low) / std::log(high / low);
  }
  [[nodiscard]] double x(double value) const { return kLeft + kSide * share(value); }
  [[nodiscard]] double y(double value) const { return kTop + kSide * (1 - share(value)); }

  double low = 1e9;
  double high = 0;
};

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                     anchor, attributes, xml_text(text));
}

std::string grid_lines(const LogAxis& axis) {
  std::string svg;
  for (int decade = -9; decade <= 6; ++decade) {
    for (const double step : {1, 2, 5}) {
      const double tick = step * std::pow(10, decade);
      if (tick >= axis.low && tick <= axis.high) {
        const std::string name = brief(from_seconds(tick));
        svg += fmt::format("<path d=\"M{:.1f} {}v{} M{} {:.1f}h{}\" stroke=\"#e4e4e4\"/>\n",
                           axis.x(tick), kTop, kSide, kLeft, axis.y(tick), kSide) +
               label(axis.x(tick), kTop + kSide + 18, "middle", name) +
               label(kLeft - 6, axis.y(tick) + 4, "end", name);
      }
    }
  }
  return svg;
}

std::string diagonal(const LogAxis& axis, double factor, std::string_view style) {
  const double from = std::max(axis.low, axis.low / factor);
  const double to = std::min(axis.high, axis.high / factor);
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"#777\"{}/>\n", axis.x(from),
                     axis.y(from * factor), axis.x(to), axis.y(to * factor), style);
}

std::string dot(double x, double y, Extent extent, std::string_view tooltip) {
  return fmt::format(
      "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4\" fill=\"{}\" "
      "opacity=\"0.75\"><title>{}</title></circle>\n",
      x, y, kExtentColours.at(index_of(extent)), xml_text(tooltip));
}

}  // namespace

std::string comparison_svg(const Comparison& comparison) {
  const LogAxis axis(comparison);
  const auto mean = comparison.mean_error_percent();
  std::string svg =
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 540 550\" width=\"540\" "
      "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"540\" height=\"550\" "
      "fill=\"white\"/>\n";
  svg += label(kLeft, 24, "start", comparison.card.device.name,
               R"( font-size="15" font-weight="bold")");
  svg +=
      label(kLeft, 44, "start",
            mean ? fmt::format("Mean absolute error {:.1f}%. The dashed lines are 15% off.", *mean)
                 : "These times are not comparable.");
  svg += grid_lines(axis) + diagonal(axis, 1, "");
  for (const double factor : {kBand, 2 - kBand}) {
    svg += diagonal(axis, factor, " stroke-dasharray=\"3 4\"");
  }
  svg += label(kLeft + kSide / 2, kTop + kSide + 40, "middle", "Measured");
  svg += label(-kTop - kSide / 2, 16, "middle", "Simulated", " transform=\"rotate(-90)\"");
  for (const ComparedCase& one : comparison.cases) {
    svg += dot(axis.x(seconds(one.measured.median)), axis.y(seconds(one.simulated)), one.extent,
               fmt::format("{}: {:+.1f}%", one.name, one.error_percent()));
  }
  svg += dot(kLeft + 16, kTop + 18, Extent::Kernels, "") +
         label(kLeft + 26, kTop + 22, "start", "Kernels");
  svg += dot(kLeft + 16, kTop + 36, Extent::Total, "") +
         label(kLeft + 26, kTop + 40, "start", "Whole runs");
  return svg + "</svg>\n";
}

}  // namespace weft::validation
