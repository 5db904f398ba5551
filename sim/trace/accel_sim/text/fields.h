#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>

#include "sim/isa/executor/grid.h"
#include "sim/trace/accel_sim/text/line_reader.h"

namespace weft::accel_sim {

/// Takes the words and numbers of a line in turn. Each method throws InputError if the next field
/// is not what it wants, and `what` names that in the message.
class Fields {
 public:
  /// `text` must be trimmed.
  explicit Fields(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  [[nodiscard]] bool has_number() const {
    return !rest_.empty() && (rest_.front() == '-' || digit_at(0) < 10);
  }

  /// Takes these very fields, if they come next.
  bool skip(std::string_view fields) {
    return rest_.size() >= fields.size() &&
           std::memcmp(rest_.data(), fields.data(), fields.size()) == 0 && take(fields.size());
  }

  /// Takes so many characters and the blanks after them, unless a field goes on there.
  bool take(std::size_t length) {
    if (length < rest_.size() && !is_blank(rest_[length])) {
      return false;
    }
    while (length < rest_.size() && is_blank(rest_[length])) {
      ++length;
    }
    rest_.remove_prefix(length);
    return true;
  }

  std::string_view word(std::string_view what);

  /// With or without 0x.
  std::uint64_t hex(std::string_view what) {
    const std::size_t start = rest_.size() > 1 && rest_[0] == '0' && rest_[1] == 'x' ? 2 : 0;
    std::size_t end = start;
    std::uint64_t value = 0;
    for (; end < rest_.size() && digit_at(end) < 16; ++end) {
      value = value << 4 | digit_at(end);
    }
    if (end == start || end - start > 16 || !take(end)) {
      refuse(what);
    }
    return value;
  }

  /// A decimal number, which wraps around if it is negative.
  std::uint64_t integer(std::string_view what) {
    const auto start = static_cast<std::size_t>(rest_.starts_with('-'));
    std::size_t end = start;
    std::uint64_t value = 0;
    bool overflows = false;
    if (rest_.size() - start >= sizeof(value)) {
      end += read_eight_digits(start, value);
    }
    for (; end < rest_.size() && digit_at(end) < 10; ++end) {
      overflows |= __builtin_mul_overflow(value, 10U, &value);
      overflows |= __builtin_add_overflow(value, digit_at(end), &value);
    }
    if (end == start || overflows || !take(end)) {
      refuse(what);
    }
    return (value ^ (0 - start)) + start;
  }

  /// A decimal number from zero up.
  template <class Number>
  Number number(std::string_view what, Number highest = std::numeric_limits<Number>::max()) {
    const Fields before = *this;
    const std::uint64_t value = integer(what);
    if (value > highest || before.rest_.front() == '-') {
      before.refuse(what);
    }
    return static_cast<Number>(value);
  }

  void expect_end() const {
    if (!rest_.empty()) {
      refuse("the end of the line");
    }
  }

  [[noreturn]] void refuse(std::string_view what) const;

 private:
  static constexpr auto kDigits = [] {
    std::array<std::uint8_t, 256> digits{};
    digits.fill(0xff);
    for (std::uint8_t value = 0; value < 16; ++value) {
      digits[static_cast<std::uint8_t>("0123456789abcdef"[value])] = value;
      digits[static_cast<std::uint8_t>("0123456789ABCDEF"[value])] = value;
    }
    return digits;
  }();

  [[nodiscard]] unsigned digit_at(std::size_t place) const {
    return kDigits[static_cast<std::uint8_t>(rest_[place])];
  }

  /// Returns how many there are. It has no branches, since the lengths of scattered addresses
  /// cannot be foreseen.
  unsigned read_eight_digits(std::size_t place, std::uint64_t& value) const {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t kEachByte = 0x0101'0101'0101'0101;
    std::memcpy(&value, &rest_[place], sizeof(value));
    value ^= kEachByte * '0';
    const std::uint64_t above_nine = (value | (value + kEachByte * 0x76)) & kEachByte * 0x80;
    const auto count = static_cast<unsigned>(std::countr_zero(above_nine)) / 8;
    value = value << (32 - 4 * count) << (32 - 4 * count);
    // Neighbours merge into numbers of two digits, of four and of eight.
    value = (value * 10 + (value >> 8)) & 0x00ff'00ff'00ff'00ff;
    value = (value * 100 + (value >> 16)) & 0x0000'ffff'0000'ffff;
    value = (value * 10'000 + (value >> 32)) & 0xffff'ffff;
    return count;
  }

  std::string_view rest_;
};

/// What follows `KEY =` in the line, if it starts so.
std::optional<std::string_view> value_of(std::string_view line, std::string_view key);

/// A text that is one decimal number, or one in hex. Both throw InputError.
template <class Number>
Number sole_number(std::string_view text, std::string_view what,
                   Number highest = std::numeric_limits<Number>::max()) {
  Fields fields(text);
  const Number value = fields.number(what, highest);
  fields.expect_end();
  return value;
}
std::uint64_t sole_address(std::string_view text);

/// `x,y,z`, with or without parentheses. Throws InputError.
isa::Dim3 read_point(std::string_view text);

}  // namespace weft::accel_sim
