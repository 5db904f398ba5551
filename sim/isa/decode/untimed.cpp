#include "sim/isa/decode/untimed.h"

namespace weft::isa {
namespace {

bool is_plain_access(const Instruction& instruction) {
  // A constant's offset has 16 bits, so that of a bank's upper half is printed as negative.
  return (instruction.operation == Operation::Load || instruction.operation == Operation::Store) &&
         instruction.destination == Destination::Registers && instruction.space != Space::Local &&
         (instruction.space != Space::Constant || instruction.address_offset >= 0) &&
         !traits_of(instruction.unit).uses_texture_unit && !instruction.modifiers.generic &&
         !instruction.modifiers.moves_matrices;
}

bool may_be_seen(const Instruction& instruction, std::size_t index) {
  using enum Operation;
  if (traits_of(instruction.operation).is_direct_branch) {
    return instruction.target <= index;
  }
  return instruction.operation == JumpThroughRegister || instruction.operation == EndCollective ||
         instruction.operation == CallByAddress || instruction.operation == MultiplyInGroup ||
         (instruction.access_bytes != 0 &&
          (instruction.space == Space::Global || instruction.space == Space::Shared));
}

}  // namespace

std::vector<DirectAccess> find_direct_accesses(const std::vector<Instruction>& code) {
  std::vector<DirectAccess> accesses;
  accesses.reserve(code.size());
  for (const Instruction& instruction : code) {
    accesses.push_back(is_plain_access(instruction) ? access_forms().direct_access(instruction)
                                                    : nullptr);
  }
  return accesses;
}

void mark_unseen(std::vector<Instruction>& code) {
  for (std::size_t index = 0; index < code.size(); ++index) {
    code[index].modifiers.is_unseen = !may_be_seen(code[index], index);
  }
}

}  // namespace weft::isa
