#include "sim/isa/decode/kernel.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/architecture.h"
#include "sim/isa/decode/bank_reads.h"
#include "sim/isa/decode/forms.h"
#include "sim/isa/listing/elf_file.h"

namespace weft::isa {
namespace {

bool falls_through(const Instruction& instruction) {
  const auto always = [](Predicate p) { return p.index == kTruePredicate && !p.negated; };
  const bool leaves = instruction.operation == Operation::Branch ||
                      instruction.operation == Operation::JumpThroughRegister ||
                      instruction.operation == Operation::Exit;
  return !(leaves && always(instruction.guard) && always(instruction.predicates[0]));
}

/// DEPBAR may also count ordinary results, which the SM only knows as a whole. It is always enough
/// to wait for them all.
void await_all_but_groups_of_copies(std::vector<Instruction>& code) {
  unsigned hold_groups = 0;
  for (const Instruction& instruction : code) {
    const bool commits = instruction.operation == Operation::CommitCopies ||
                         instruction.operation == Operation::CommitBulkCopies;
    hold_groups |= commits ? 1U << instruction.group_scoreboard : 0;
  }
  for (Instruction& instruction : code) {
    if (instruction.operation == Operation::AwaitCopies &&
        (hold_groups >> instruction.group_scoreboard & 1) == 0) {
      instruction.operation = Operation::Nothing;
      instruction.control.wait_mask |=
          static_cast<std::uint8_t>(1U << instruction.group_scoreboard);
    }
  }
}

/// Such a source is read as a literal, but a card may have to wait for it.
void note_constant(Instruction& instruction, const std::vector<Literal>& literals) {
  for (const Operand source : instruction.sources) {
    if (source.table == Operand::kLiterals && literals[source.row].bank &&
        instruction.access_bytes == 0) {
      instruction.modifiers.names_constant = true;
      instruction.constant_bank = static_cast<std::uint8_t>(*literals[source.row].bank);
      instruction.address_offset = static_cast<std::int32_t>(literals[source.row].value);
    }
  }
}

/// A kernel sets the stack pointer, and moves it once, by a fixed amount, for its own frame.
bool needs_more_stack(const std::vector<Instruction>& code) {
  constexpr Row kStackPointer = kFirstRegisterRow + 1;
  unsigned writes = 0;
  for (const Instruction& instruction : code) {
    const auto is_variable = [](Operand source) {
      return source.table == Operand::kRegisters && source.row != kStackPointer;
    };
    // A store of the pointer counts too, which errs on the side of more stack.
    const Row moved =
        instruction.operation == Operation::Store ? instruction.stored : instruction.result;
    if (moved == kStackPointer &&
        (++writes > 2 || std::ranges::any_of(instruction.sources, is_variable))) {
      return true;
    }
  }
  return false;
}

bool names_heap(const KernelListing& kernel) {
  const auto bank = kernel.constant_banks.find(kAddressBank);
  for (std::size_t place = 0;
       bank != kernel.constant_banks.end() && place + 8 <= bank->second.size(); place += 8) {
    const auto number = read_at<std::uint64_t>(bank->second, place) - kBuiltinWindow;
    if (number == index_of(Builtin::Malloc) || number == index_of(Builtin::Free)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Kernel::Kernel(KernelListing listing) : listing_(std::move(listing)) {
  OperandTables tables(listing_, launch_bank_bytes());
  for (const ListedInstruction& listed : listing_.instructions) {
    try {
      instructions_.push_back(decode(listed, instructions_.size(), tables));
      note_constant(instructions_.back(), tables.literals());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", describe(instructions_.size()), error.what()));
    }
  }
  if (instructions_.empty() || falls_through(instructions_.back())) {
    throw InputError(fmt::format("kernel {} is cut short: it can run past its end", name()));
  }
  await_all_but_groups_of_copies(instructions_);
  count_bank_reads(listing_.instructions, instructions_);
  coming_rows_ = find_coming_rows(instructions_);
  direct_accesses_ = find_direct_accesses(instructions_);
  mark_unseen(instructions_);
  has_stack_frames_ = needs_more_stack(instructions_);
  may_use_heap_ =
      names_heap(listing_) &&
      std::ranges::count(instructions_, Operation::CallByAddress, &Instruction::operation) != 0;
  literals_ = tables.literals();
  rows_ = tables.rows();
}

unsigned Kernel::launch_bank_bytes() const { return launch_bank_bytes_of(listing_); }

std::string Kernel::describe(std::size_t index) const {
  if (index >= listing_.instructions.size()) {
    return "kernel " + name();
  }
  const ListedInstruction& listed = listing_.instructions[index];
  return fmt::format("kernel {}, instruction {:#06x} ({}){}{}", name(), index * kInstructionBytes,
                     listed.text, listed.source.empty() ? "" : " at ", listed.source);
}

}  // namespace weft::isa
