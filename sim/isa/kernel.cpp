#include "sim/isa/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/architecture.h"
#include "sim/isa/bank_reads.h"
#include "sim/isa/forms.h"

namespace weft::isa {
namespace {

bool falls_through(const Instruction& instruction) {
  const auto always = [](Predicate p) { return p.index == kTruePredicate && !p.negated; };
  const bool leaves = instruction.operation == Operation::Branch ||
                      instruction.operation == Operation::JumpThroughRegister ||
                      instruction.operation == Operation::Exit;
  return !(leaves && always(instruction.guard) && always(instruction.predicates[0]));
}

/// A warp hands a bulk copy's data on before it stops, since other warps may be waiting for them.
void finish_bulk_copies_in_time(std::vector<Instruction>& code) {
  if (std::ranges::count(code, Destination::SharedInBulk, &Instruction::destination) == 0) {
    return;
  }
  for (Instruction& instruction : code) {
    if (instruction.operation == Operation::Barrier || instruction.operation == Operation::Exit) {
      instruction.wait_for_copies();
    }
  }
}

}  // namespace

Kernel::Kernel(KernelListing listing) : listing_(std::move(listing)) {
  OperandTables tables(listing_, launch_bank_bytes());
  for (const ListedInstruction& listed : listing_.instructions) {
    try {
      instructions_.push_back(decode(listed, instructions_.size(), tables));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe(instructions_.size()), error.what()));
    }
  }
  if (instructions_.empty() || falls_through(instructions_.back())) {
    throw InputError(fmt::format("kernel {} is cut short: it can run past its end", name()));
  }
  finish_bulk_copies_in_time(instructions_);
  count_bank_reads(listing_.instructions, instructions_);
  // A kernel sets the stack pointer, and moves it once for its own frame.
  constexpr Row kStackPointer = kFirstRegisterRow + 1;
  has_stack_frames_ = std::ranges::count(instructions_, kStackPointer, &Instruction::result) > 2;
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
