#include "tools/sweep/plan/ranges.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/core/value_text.h"

namespace weft::sweep {
namespace {

/// It holds every 64-bit integer exactly.
using Magnitude = long double;

struct QuantityKind {
  Magnitude (*read)(std::string_view);
  std::string (*write)(Magnitude);
};

template <class Q>
constexpr QuantityKind kKindOf{
    [](std::string_view text) { return static_cast<Magnitude>(parse<Q>(text).count()); },
    [](Magnitude count) {
      return exact(Q{static_cast<decltype(Q{}.count())>(std::round(count))});
    }};

bool is_count(Magnitude number) {
  return number == std::floor(number) && number <= std::numeric_limits<std::uint64_t>::max();
}

Magnitude read_plain_number(std::string_view text) {
  const auto rounded = parse<double>(text);
  try {
    return rounded == std::floor(rounded) ? static_cast<Magnitude>(parse<std::uint64_t>(text))
                                          : rounded;
  } catch (const InputError&) {
    return rounded;
  }
}

std::string write_plain_number(Magnitude number) {
  // Fifteen digits, so that three steps of 0.1 make 0.3.
  return is_count(number) ? std::to_string(static_cast<std::uint64_t>(number))
                          : fmt::format("{:.15g}", static_cast<double>(number));
}

constexpr QuantityKind kPlainNumber{read_plain_number, write_plain_number};

constexpr std::array kQuantityKinds{kPlainNumber,   kKindOf<Cycles>,    kKindOf<Time>,
                                    kKindOf<Bytes>, kKindOf<Frequency>, kKindOf<Bandwidth>};

struct Quantities {
  QuantityKind kind;
  std::vector<Magnitude> magnitudes;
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
  const Magnitude from = given->magnitudes[0];
  const Magnitude to = given->magnitudes[1];
  const Magnitude step = given->magnitudes[2];
  const Magnitude factor = read_plain_number(range.times.value_or("1"));
  if (from > to) {
    throw InputError("the range is empty; 'from' must not be above 'to'");
  }
  if (range.step ? step == 0 : (factor <= 1 || from == 0)) {
    throw InputError(range.step ? "the range never ends; 'step' must be above 0"
                                : "the range never ends; 'times' must be above 1, 'from' above 0");
  }
  constexpr double kRoundingSlack = 1e-9;
  const Magnitude steps = std::floor(
      (range.step ? (to - from) / step : std::log(to / from) / std::log(factor)) + kRoundingSlack);
  if (steps >= static_cast<Magnitude>(most)) {
    throw InputError(fmt::format("the range has {:.15g} values, and a sweep may have {} points",
                                 static_cast<double>(steps + 1), most));
  }
  // Whole numbers are never rounded, so one that passes the end does so in truth.
  const bool is_exact = std::ranges::all_of(std::array{from, to, step, factor}, is_count);
  std::vector<std::string> values;
  Magnitude scaled = from;
  for (unsigned index = 0; index <= steps; ++index, scaled *= factor) {
    if (const Magnitude value = scaled + step * index; value <= to || !is_exact) {
      values.push_back(given->kind.write(std::min(value, to)));
    }
  }
  return values;
}

std::optional<std::vector<double>> magnitudes_of(const std::vector<std::string>& values) {
  const auto given = quantities_of(values);
  if (!given) {
    return std::nullopt;
  }
  const std::vector<double> rounded(given->magnitudes.begin(), given->magnitudes.end());
  return std::ranges::equal(rounded, given->magnitudes) ? std::optional{rounded} : std::nullopt;
}

}  // namespace weft::sweep
