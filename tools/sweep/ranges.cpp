#include "tools/sweep/ranges.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/core/value_text.h"

namespace weft::sweep {
namespace {

struct QuantityKind {
  double (*read)(std::string_view);
  std::string (*write)(double);
};

template <class Q>
constexpr QuantityKind kKindOf{
    [](std::string_view text) { return static_cast<double>(parse<Q>(text).count()); },
    [](double count) { return exact(Q{static_cast<decltype(Q{}.count())>(std::round(count))}); }};

// Fifteen digits, so that three steps of 0.1 make 0.3.
constexpr QuantityKind kPlainNumber{parse<double>,
                                    [](double number) { return fmt::format("{:.15g}", number); }};

constexpr std::array kQuantityKinds{kPlainNumber,   kKindOf<Cycles>,    kKindOf<Time>,
                                    kKindOf<Bytes>, kKindOf<Frequency>, kKindOf<Bandwidth>};

struct Quantities {
  QuantityKind kind;
  std::vector<double> magnitudes;
};

std::optional<Quantities> quantities_of(const std::vector<std::string>& values) {
  for (const QuantityKind& kind : kQuantityKinds) {
    try {
      Quantities all{kind, {}};
      for (const std::string& value : values) {
        all.magnitudes.push_back(kind.read(value));
      }
      return all;
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> values_in(const RangeText& range, std::size_t most) {
  if (range.step.has_value() == range.times.has_value()) {
    throw InputError("a range needs either 'step' or 'times', as in {from: 1, to: 16, times: 2}");
  }
  const auto given = quantities_of({range.from, range.to, range.step.value_or("0")});
  if (!given) {
    throw InputError(fmt::format("{} are not numbers with one kind of unit",
                                 in_quotes(range.from) + (range.step ? ", " : " and ") +
                                     in_quotes(range.to) +
                                     (range.step ? " and " + in_quotes(*range.step) : "")));
  }
  const double from = given->magnitudes[0];
  const double to = given->magnitudes[1];
  const double step = given->magnitudes[2];
  const double factor = parse<double>(range.times.value_or("1"));
  if (from > to) {
    throw InputError("the range is empty; 'from' must not be above 'to'");
  }
  if (range.step ? step == 0 : (factor <= 1 || from == 0)) {
    throw InputError(range.step ? "the range never ends; 'step' must be above 0"
                                : "the range never ends; 'times' must be above 1, 'from' above 0");
  }
  constexpr double kRoundingSlack = 1e-9;
  const double steps = std::floor(
      (range.step ? (to - from) / step : std::log(to / from) / std::log(factor)) + kRoundingSlack);
  if (steps >= static_cast<double>(most)) {
    throw InputError(fmt::format("the range has {:.15g} values, and a sweep may have {} points",
                                 steps + 1, most));
  }
  std::vector<std::string> values;
  for (unsigned index = 0; index <= steps; ++index) {
    const double value = from * std::pow(factor, index) + step * index;
    values.push_back(given->kind.write(std::min(value, to)));
  }
  return values;
}

std::optional<std::vector<double>> magnitudes_of(const std::vector<std::string>& values) {
  const auto given = quantities_of(values);
  return given ? std::optional{given->magnitudes} : std::nullopt;
}

}  // namespace weft::sweep
