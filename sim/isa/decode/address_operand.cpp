// Operands in brackets.
#include "sim/core/text.h"
#include "sim/isa/decode/operand_text.h"
#include "sim/isa/decode/statement.h"

namespace weft::isa {

void Statement::address(Instruction& instruction) {
  const std::string whole = word();
  std::string_view text = whole;
  if (instruction.space == Space::Constant) {
    const auto bank = immediate_value(strip_brackets(text, "c[").value_or(""));
    if (!bank) {
      refuse_operand(whole);
    }
    static_cast<void>(tables_.bank_bytes(*bank));
    instruction.constant_bank = static_cast<std::uint8_t>(*bank);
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
  const bool is_fixed = instruction.sources[0].table == Operand::kLiterals &&
                        instruction.sources[2].table == Operand::kLiterals;
  if (instruction.space == Space::Constant && instruction.constant_bank == 0 && is_fixed) {
    // This refuses what the executor does not fill in.
    tables_.literal({0, static_cast<std::uint32_t>(instruction.address_offset) & ~3U});
  }
}

void Statement::address_term(std::string_view term, Instruction& instruction) {
  if (const auto offset = immediate_value(term)) {
    instruction.address_offset = static_cast<std::int32_t>(*offset);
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
  // In a global address, a register is a pair even if it does not say so.
  if (!name || (wide && narrow)) {
    refuse_operand(term);
  }
  // Sources 0 and 1 are the lane's part of the address, and 2 and 3 the warp's.
  const unsigned first = name->uniform ? 2 : 0;
  const unsigned count = global && !narrow ? 2 : 1;
  for (unsigned index = 0; index < count; ++index) {
    instruction.sources[first + index] = word_of(term, index, count);
  }
}

}  // namespace weft::isa
