#include "sim/isa/decode/operand_text.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "sim/core/text.h"
#include "sim/isa/decode/statement.h"
#include "sim/isa/semantics/soft_float.h"

namespace weft::isa {

bool strip_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

bool strip_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  text.remove_suffix(found ? suffix.size() : 0);
  return found;
}

void refuse_operand(std::string_view text) {
  Statement::refuse(fmt::format("unexpected operand {}", in_quotes(text)));
}

std::optional<std::uint32_t> digits_value(std::string_view text, int base) {
  std::uint32_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value, base);
  return failure == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

std::optional<std::uint32_t> immediate_value(std::string_view text) {
  const bool negative = strip_prefix(text, "-");
  const auto value = strip_prefix(text, "0x") ? digits_value(text, 16) : std::nullopt;
  return value && negative ? std::optional{0U - *value} : value;
}

std::optional<RegisterName> register_name(std::string_view text) {
  const bool uniform = strip_prefix(text, "U");
  if (!strip_prefix(text, "R") || (text != "Z" && !digits_value(text, 10))) {
    return std::nullopt;
  }
  return RegisterName{uniform, digits_value(text, 10)};
}

std::optional<Predicate> predicate_name(std::string_view text) {
  const bool negated = strip_prefix(text, "!");
  const unsigned first = strip_prefix(text, "U") ? kFirstUniformPredicate : 0;
  if (text == "PT") {
    return Predicate{kTruePredicate, negated};
  }
  const auto number = strip_prefix(text, "P") ? digits_value(text, 10) : std::nullopt;
  if (!number || *number >= kFirstUniformPredicate) {
    return std::nullopt;
  }
  return Predicate{static_cast<std::uint8_t>(first + *number), negated};
}

std::optional<std::string_view> strip_brackets(std::string_view& text, std::string_view opening) {
  const std::size_t close = text.find(']');
  if (!text.starts_with(opening) || close == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view inside = text.substr(opening.size(), close - opening.size());
  text.remove_prefix(close + 1);
  return inside;
}

std::optional<std::uint32_t> float_immediate(std::string_view text, Format format) {
  if (text.starts_with("0x")) {
    return immediate_value(text);
  }
  strip_prefix(text, "+");
  double value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc{} || end != text.end() || std::isnan(value)) {
    return std::nullopt;
  }
  const Real exact = unpack(layout_of(Format::F64), std::bit_cast<std::uint64_t>(value));
  const std::uint64_t bits = pack_float(layout_of(format), exact, Rounding::NearestEven);
  return static_cast<std::uint32_t>(format == Format::F64 ? bits >> 32 : bits);
}

}  // namespace weft::isa
