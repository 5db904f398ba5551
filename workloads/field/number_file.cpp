#include "workloads/field/number_file.h"

#include <fmt/format.h>

#include <charconv>

#include "sim/core/schema.h"
#include "sim/core/text.h"

namespace weft::field {
namespace {

constexpr Bytes kLargestNumberFile = 16_GiB;

/// Windows programs often save UTF-16. Only ASCII can be part of a number, so the rest becomes '?'.
std::string narrowed(std::string text) {
  const bool little_endian = text.starts_with("\xff\xfe");
  if (!little_endian && !text.starts_with("\xfe\xff")) {
    return text;
  }
  std::string narrow;
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    const bool is_ascii = text[little_endian ? at + 1 : at] == 0;
    narrow += is_ascii ? text[little_endian ? at : at + 1] : '?';
  }
  return narrow;
}

/// A line without the quotes and empty columns that a spreadsheet adds. Empty for a comment, which
/// needs its space: a spreadsheet's #N/A stands for a missing number.
std::string_view number_on(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(",; \t") + 1);
  if (line.size() >= 2 && line.front() == '"' && line.back() == '"') {
    return trim(line.substr(1, line.size() - 2));
  }
  return line.starts_with("# ") ? std::string_view{} : line;
}

/// value = value * base + digit. Returns whether that fits.
bool append_digit(Element& value, unsigned base, unsigned digit) {
  std::uint64_t carry = digit;
  for (std::uint32_t& limb : value) {
    carry += std::uint64_t{limb} * base;
    limb = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
  return carry == 0;
}

Element parse_element(std::string_view text, Field field) {
  const bool is_hex = text.size() > 2 && (text.starts_with("0x") || text.starts_with("0X"));
  const unsigned base = is_hex ? 16 : 10;
  Element value{};
  bool fits = true;
  for (const char& c : text.substr(is_hex ? 2 : 0)) {
    unsigned digit = 0;
    if (std::from_chars(&c, &c + 1, digit, static_cast<int>(base)).ec != std::errc{}) {
      throw InputError(fmt::format(
          "{} has a bad digit at character {}; give one whole number a line, without a sign, in "
          "decimal or as 0x and hex digits",
          in_quotes(text), &c - text.data() + 1));
    }
    fits = fits && append_digit(value, base, digit);
  }
  if (!fits || !is_reduced(value, field)) {
    throw InputError(fmt::format("{} is not below the modulus of {}, {}", in_quotes(text),
                                 name_of(field), to_decimal(modulus_of(field).value)));
  }
  return value;
}

}  // namespace

NumberFile::NumberFile(Path path, Field field) : path_(std::move(path)) {
  const std::string text = narrowed(read_text(path_, kLargestNumberFile));
  std::size_t line_number = 0;
  for (const std::string_view line :
       split(text, text.find('\n') == std::string::npos ? '\r' : '\n')) {
    ++line_number;
    const std::string_view number = number_on(line);
    if (number.empty()) {
      continue;
    }
    try {
      values_.push_back(parse_element(number, field));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", path_.string(), line_number, error.what()));
    }
    lines_.push_back(line_number);
  }
  if (values_.empty()) {
    throw InputError(fmt::format("{}:1: the file has no numbers; give one a line", path_.string()));
  }
}

void NumberFile::require_same_length(const NumberFile& other) const {
  if (values_.size() == other.values_.size()) {
    return;
  }
  const NumberFile& longer = values_.size() > other.values_.size() ? *this : other;
  const NumberFile& shorter = &longer == this ? other : *this;
  throw InputError(fmt::format(
      "{}:{}: the lengths differ: this file has {} numbers, but {} ends after {}, at line {}",
      longer.path_.string(), longer.lines_[shorter.values_.size()], longer.values_.size(),
      shorter.path_.string(), shorter.values_.size(), shorter.lines_.back()));
}

void NumberOutput::describe(Schema& schema) {
  schema.path("output", path, "Gets the results, one a line, once they are verified");
  schema.choice("output_format", format,
                {{"decimal", NumberFormat::Decimal}, {"hex", NumberFormat::Hex}},
                "How those numbers are written");
}

void NumberWriter::add(const Element& value) {
  text_ += format_ == NumberFormat::Hex ? to_hex(value) : to_decimal(value);
  text_ += '\n';
  if (Bytes{text_.size()} >= 1_MiB) {
    file_.write(text_);
    text_.clear();
  }
}

}  // namespace weft::field
