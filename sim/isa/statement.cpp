#include "sim/isa/statement.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/isa/atomics.h"

namespace weft::isa {
namespace {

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

[[noreturn]] void refuse_operand(std::string_view text) {
  Statement::refuse(fmt::format("unexpected operand {}", in_quotes(text)));
}

std::optional<std::uint32_t> digits_value(std::string_view text, int base) {
  std::uint32_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value, base);
  return failure == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

/// `0x1f` or `-0x1`, as a bit pattern.
std::optional<std::uint32_t> immediate_value(std::string_view text) {
  const bool negative = strip_prefix(text, "-");
  const auto value = strip_prefix(text, "0x") ? digits_value(text, 16) : std::nullopt;
  return value && negative ? std::optional{0U - *value} : value;
}

struct RegisterName {
  bool uniform;
  std::optional<unsigned> number;  ///< None for RZ.
};

std::optional<RegisterName> register_name(std::string_view text) {
  strip_suffix(text, ".reuse");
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

/// Removes `NAME[INSIDE]` from the front of the text, and returns the inside.
std::optional<std::string_view> strip_brackets(std::string_view& text, std::string_view opening) {
  const std::size_t close = text.find(']');
  if (!text.starts_with(opening) || close == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view inside = text.substr(opening.size(), close - opening.size());
  text.remove_prefix(close + 1);
  return inside;
}

Operand::Sign strip_sign(std::string_view& text, AllowedSign allowed) {
  const bool signed_here = allowed != Operand::kPlain && !immediate_value(text) &&
                           strip_prefix(text, allowed == Operand::kNegated ? "-" : "~");
  return signed_here ? allowed : Operand::kPlain;
}

}  // namespace

Statement::Statement(std::string_view text, OperandTables& tables) : tables_(tables) {
  // Commas are not reliable separators (RET has none), but no operand contains a space.
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), ',', ' ');
  for (const std::string_view piece : words(spaced)) {
    operands_.emplace_back(piece);
  }
  if (has_operands() && operands_.front().starts_with('@')) {
    operands_.front().erase(0, 1);
    guard_ = predicate();
  }
  const std::string opcode = word();
  const auto parts = split(opcode, '.');
  mnemonic_ = parts.front();
  modifiers_.assign(parts.begin() + 1, parts.end());
}

bool Statement::has(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) {
    return false;
  }
  modifiers_.erase(found);
  return true;
}

void Statement::require(std::string_view modifier) {
  if (!has(modifier)) {
    refuse(fmt::format("only the .{} form is known", modifier));
  }
}

Row Statement::result(unsigned count) {
  const std::string text = word();
  const auto name = register_name(text);
  if (!name || name->uniform != uniform_) {
    refuse_operand(text);
  }
  return name->number ? tables_.register_row(*name->number, count, uniform_) : kDiscardRow;
}

std::uint8_t Statement::predicate_result() {
  const Predicate named = predicate();
  if (named.index == kTruePredicate) {
    return kDiscardPredicate;
  }
  if (named.negated || (named.index >= kFirstUniformPredicate) != uniform_) {
    refuse("it cannot write that predicate");
  }
  return named.index;
}

std::uint8_t Statement::optional_predicate_result() {
  return next_is_predicate() ? predicate_result() : kDiscardPredicate;
}

Operand Statement::source(AllowedSign allowed) {
  const std::string whole = word();
  std::string_view text = whole;
  const Operand::Sign sign = strip_sign(text, allowed);
  Operand operand = word_of(text, 0, 1);
  operand.sign = sign;
  return operand;
}

std::pair<Operand, Operand> Statement::source_pair(AllowedSign allowed) {
  const std::string whole = word();
  std::string_view text = whole;
  const Operand::Sign sign = strip_sign(text, allowed);
  std::pair pair{word_of(text, 0, 2), word_of(text, 1, 2)};
  pair.first.sign = sign;
  // Negation adds its one to the lower word only.
  pair.second.sign = sign == Operand::kPlain ? sign : Operand::kInverted;
  return pair;
}

Predicate Statement::predicate() {
  const std::string text = word();
  const auto named = predicate_name(text);
  if (!named) {
    refuse_operand(text);
  }
  return *named;
}

std::uint32_t Statement::immediate(std::uint32_t highest) {
  const std::string text = word();
  const auto value = immediate_value(text);
  if (!value || *value > highest) {
    refuse_operand(text);
  }
  return *value;
}

std::int32_t Statement::target() {
  const std::uint32_t address = immediate(~0U);
  if (address % kInstructionBytes != 0 ||
      address / kInstructionBytes >= tables_.kernel().instructions.size()) {
    refuse("its target is not an instruction of this kernel");
  }
  return static_cast<std::int32_t>(address / kInstructionBytes);
}

void Statement::address(Instruction& instruction) {
  const std::string whole = word();
  std::string_view text = whole;
  if (instruction.space == Space::Constant) {
    const auto bank = immediate_value(strip_brackets(text, "c[").value_or(""));
    if (!bank) {
      refuse_operand(whole);
    }
    static_cast<void>(tables_.bank_bytes(*bank));
    instruction.selector = static_cast<std::uint8_t>(*bank);
  } else if (instruction.space == Space::Global) {
    // The descriptor holds cache hints, which change no result.
    strip_brackets(text, "desc[");
  }
  const auto inside = strip_brackets(text, "[");
  if (!inside || !text.empty()) {
    refuse_operand(whole);
  }
  for (const std::string_view term : split(*inside, '+')) {
    address_term(term, instruction);
  }
}

void Statement::address_term(std::string_view term, Instruction& instruction) {
  if (const auto offset = immediate_value(term)) {
    instruction.offset = static_cast<std::int32_t>(*offset);
    return;
  }
  const bool global = instruction.space == Space::Global;
  const bool wide = global && strip_suffix(term, ".64");
  const bool narrow = global && strip_suffix(term, ".U32");
  for (const auto& [suffix, shift] : {std::pair{".X4", 2}, {".X8", 3}, {".X16", 4}}) {
    if (instruction.space == Space::Shared && strip_suffix(term, suffix)) {
      instruction.address_shift = static_cast<std::uint8_t>(shift);
    }
  }
  const auto name = register_name(term);
  // A compare-and-swap's address is 64 bits wide without saying so.
  const bool implied = instruction.operation == Operation::Atomic &&
                       static_cast<AtomicKind>(instruction.selector) == AtomicKind::CompareAndSwap;
  if (!name || (global && !name->uniform && name->number && (wide || implied) == narrow)) {
    refuse_operand(term);
  }
  // Sources 0 and 1 are the lane's part of the address, and 2 and 3 the warp's.
  const unsigned first = name->uniform ? 2 : 0;
  const unsigned count = global && !narrow ? 2 : 1;
  for (unsigned index = 0; index < count; ++index) {
    instruction.sources[first + index] = word_of(term, index, count);
  }
}

std::string Statement::word() {
  if (!has_operands()) {
    refuse("an operand is missing");
  }
  std::string text = std::move(operands_.front());
  operands_.pop_front();
  return text;
}

bool Statement::next_is_predicate() const {
  return has_operands() && predicate_name(operands_.front());
}

void Statement::finish() const {
  if (!modifiers_.empty()) {
    refuse(fmt::format("unknown modifier .{}", modifiers_.front()));
  }
  if (has_operands()) {
    refuse_operand(operands_.front());
  }
}

void Statement::refuse(std::string_view reason) {
  throw InputError(fmt::format("unsupported instruction: {}", reason));
}

Operand Statement::word_of(std::string_view text, unsigned index, unsigned count) {
  if (const auto name = register_name(text); name && (name->uniform || !uniform_)) {
    if (!name->number) {
      return {};
    }
    const unsigned row = tables_.register_row(*name->number, count, name->uniform) + index;
    return {.row = static_cast<Row>(row), .table = Operand::kRegisters};
  }
  if (const auto value = immediate_value(text); value && count == 1) {
    return tables_.literal({std::nullopt, *value});
  }
  std::string_view rest = text;
  const auto bank = immediate_value(strip_brackets(rest, "c[").value_or(""));
  const std::string_view place = strip_brackets(rest, "[").value_or("");
  const auto offset = place == "URZ" ? 0 : immediate_value(place);
  if (!bank || !offset || !rest.empty()) {
    refuse_operand(text);
  }
  return tables_.literal({bank, *offset + 4 * index});
}

}  // namespace weft::isa
