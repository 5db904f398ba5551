// The instruction forms that the executor knows, by mnemonic.
#pragma once

#include <span>
#include <string_view>

#include "sim/isa/statement.h"

namespace weft::isa {

struct Form {
  std::string_view mnemonic;
  /// The same instruction on uniform registers, if the architecture has it.
  std::string_view uniform_mnemonic;
  Unit unit;
  /// Takes the modifiers and operands that it knows from the statement.
  void (*decode)(Statement&, Instruction&);
};

std::span<const Form> arithmetic_forms();
std::span<const Form> memory_forms();
std::span<const Form> control_forms();

/// Throws InputError for any mnemonic, modifier or operand that no form knows.
Instruction decode(const ListedInstruction& listed, OperandTables& tables);

}  // namespace weft::isa
