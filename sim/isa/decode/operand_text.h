// The smallest pieces of an instruction's text. A function returns nothing if it finds another.
#pragma once

#include <optional>
#include <string_view>

#include "sim/isa/instruction.h"

namespace weft::isa {

bool strip_prefix(std::string_view& text, std::string_view prefix);
bool strip_suffix(std::string_view& text, std::string_view suffix);
/// Removes `NAME[INSIDE]` from the front of the text, and returns the inside.
std::optional<std::string_view> strip_brackets(std::string_view& text, std::string_view opening);

std::optional<std::uint32_t> digits_value(std::string_view text, int base);
/// `0x1f` or `-0x1`, as a bit pattern.
std::optional<std::uint32_t> immediate_value(std::string_view text);
/// `1.5`, `-INF`, or the bits of a NaN. Of a double, an instruction holds only the upper word.
std::optional<std::uint32_t> float_immediate(std::string_view text, Format format);

struct RegisterName {
  bool uniform;
  std::optional<unsigned> number;  ///< None for RZ.
};

std::optional<RegisterName> register_name(std::string_view text);
std::optional<Predicate> predicate_name(std::string_view text);

[[noreturn]] void refuse_operand(std::string_view text);

}  // namespace weft::isa
