#include "sim/isa/forms.h"

#include "sim/isa/arithmetic.h"

namespace weft::isa {
namespace {

const Form& form_of(const std::string& mnemonic) {
  for (const auto family : {arithmetic_forms(), memory_forms(), control_forms()}) {
    for (const Form& form : family) {
      if (!mnemonic.empty() && (mnemonic == form.mnemonic || mnemonic == form.uniform_mnemonic)) {
        return form;
      }
    }
  }
  Statement::refuse("unknown opcode " + mnemonic);
}

}  // namespace

Instruction decode(const ListedInstruction& listed, OperandTables& tables) {
  Statement statement(listed.text, tables);
  const Form& form = form_of(statement.mnemonic());
  Instruction instruction;
  instruction.control = listed.control;
  instruction.guard = statement.guard();
  instruction.unit = form.unit;
  instruction.modifiers.uniform = statement.mnemonic() == form.uniform_mnemonic;
  if (instruction.modifiers.uniform) {
    statement.expect_uniform();
  }
  form.decode(statement, instruction);
  statement.finish();

  if (instruction.modifiers.uniform && instruction.unit != Unit::Special) {
    instruction.unit = Unit::Uniform;
  }
  const Compute fast = vector_form(instruction.operation);
  instruction.compute = fast != nullptr ? fast : scalar_form(instruction.operation);
  return instruction;
}

}  // namespace weft::isa
