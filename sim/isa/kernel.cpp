#include "sim/isa/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/architecture.h"
#include "sim/isa/forms.h"

namespace weft::isa {
namespace {

bool falls_through(const Instruction& instruction) {
  const auto always = [](Predicate p) { return p.index == kTruePredicate && !p.negated; };
  const bool leaves = instruction.operation == Operation::Branch ||
                      instruction.operation == Operation::Return ||
                      instruction.operation == Operation::Exit;
  return !(leaves && always(instruction.guard) && always(instruction.predicates[0]));
}

}  // namespace

Kernel::Kernel(KernelListing listing) : listing_(std::move(listing)) {
  OperandTables tables(listing_, launch_bank_bytes());
  for (const ListedInstruction& listed : listing_.instructions) {
    try {
      instructions_.push_back(decode(listed, tables));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe(instructions_.size()), error.what()));
    }
  }
  if (instructions_.empty() || falls_through(instructions_.back())) {
    throw InputError(fmt::format("kernel {} is cut short: it can run past its end", name()));
  }
  literals_ = tables.literals();
  rows_ = tables.rows();
}

unsigned Kernel::launch_bank_bytes() const {
  unsigned end = architecture(listing_.architecture).parameter_base;
  for (const ParameterSlot& slot : listing_.parameters) {
    end = std::max(end, listing_.parameter_base + slot.offset + slot.size);
  }
  return round_up(end, 16U);
}

std::string Kernel::describe(std::size_t index) const {
  const ListedInstruction& listed = listing_.instructions[index];
  return fmt::format("kernel {}, instruction {:#06x} ({}){}{}", name(), index * kInstructionBytes,
                     listed.text, listed.source.empty() ? "" : " at ", listed.source);
}

}  // namespace weft::isa
