// How branches, calls and reads of special registers are written.
#include <map>

#include "sim/isa/decode/forms.h"

namespace weft::isa {
namespace {

// [p], target. With .DIV or .CONV: mask, target.
void decode_branch(Statement& text, Instruction& out) {
  const auto by_mask = text.any_of<Operation>(
      {{"DIV", Operation::BranchIfDiverged}, {"CONV", Operation::BranchIfConverged}});
  if (by_mask) {
    out.operation = *by_mask;
    text.expect_uniform();
    out.sources[0] = text.source(Operand::kInverted);
  } else {
    out.operation = Operation::Branch;
    if (text.has("U")) {
      out.operation = text.has("ANY") ? Operation::BranchIfAny : Operation::BranchIfAll;
    }
    take_condition(text, out);
  }
  out.target = text.target();
}

// [p], offset register
void take_jump_register(Statement& text, Instruction& out) {
  out.operation = Operation::JumpThroughRegister;
  take_condition(text, out);
  std::tie(out.sources[0], out.sources[1]) = text.source_pair();
}

// [p], offset register, the base's distance from the next instruction
void decode_branch_by_table(Statement& text, Instruction& out) {
  take_jump_register(text, out);
  const std::uint32_t base =
      static_cast<std::uint32_t>(text.index() + 1) * kInstructionBytes + text.immediate(~0U);
  if (base % kInstructionBytes != 0) {
    Statement::refuse("its base is not an instruction");
  }
  out.target = base / kInstructionBytes;
}

// [p], [offset register], target; or with .ABS the address of a Builtin or of a function.
// There is no hardware stack: the caller has put the return address in registers.
void decode_call(Statement& text, Instruction& out) {
  text.require("NOINC");
  if (text.peek().starts_with('`')) {
    Statement::refuse("it calls a function that neither its module nor weftsim has");
  }
  // A kernel's code starts at address zero, so a plain target is the same either way.
  if (text.one_of<bool>({{"ABS", true}, {"REL", false}}) && !text.peek().starts_with("0x")) {
    constexpr unsigned kFirstArgument = 4;
    constexpr unsigned kMostArgumentWords = 8;
    take_jump_register(text, out);
    out.operation = Operation::CallByAddress;
    out.result = text.tables().register_row(kFirstArgument, kMostArgumentWords, false);
    return;
  }
  if (text.peek().starts_with('R')) {
    take_jump_register(text, out);
  } else {
    out.operation = Operation::Branch;
    take_condition(text, out);
  }
  out.target = text.target();
}

// [p], offset register, base
void decode_return(Statement& text, Instruction& out) {
  text.one_of<bool>({{"ABS", true}, {"REL", false}});
  text.require("NODEC");
  take_jump_register(text, out);
  out.target = text.target();
}

// d, [an instruction, or else this one]. A kernel's code starts at address zero.
void decode_code_address(Statement& text, Instruction& out) {
  out.operation = Operation::Move;
  text.results(out, 2);
  const auto index = text.has_operands() ? text.target() : static_cast<std::uint32_t>(text.index());
  out.sources[0] = text.tables().literal({std::nullopt, index * kInstructionBytes});
}

void decode_trap(Statement& text, Instruction& out) {
  text.require("TRAP");
  text.expect("0x1");
  out.operation = Operation::Trap;
}

void decode_exit(Statement& text, Instruction& out) {
  out.operation = Operation::Exit;
  take_condition(text, out);
}

// nanoseconds
void decode_sleep(Statement& text, Instruction& out) {
  out.operation = Operation::Sleep;
  const Operand time = text.source();
  // With .SYNCS it is only a limit on the wait for a barrier, which a loop then tests again.
  out.sources[0] = text.has("SYNCS") ? Operand{} : time;
}

void take_special_register(Statement& text, Instruction& out) {
  static const std::map<std::string, SpecialRegister> kNames{
      {"SRZ", SpecialRegister::Zero},
      {"SR_CgaCtaId", SpecialRegister::RankInCluster},
      {"SR_LANEID", SpecialRegister::Lane},
      {"SR_TID.X", SpecialRegister::ThreadX},
      {"SR_TID.Y", SpecialRegister::ThreadY},
      {"SR_TID.Z", SpecialRegister::ThreadZ},
      {"SR_CTAID.X", SpecialRegister::BlockX},
      {"SR_CTAID.Y", SpecialRegister::BlockY},
      {"SR_CTAID.Z", SpecialRegister::BlockZ},
      {"SR_EQMASK", SpecialRegister::SameLane},
      {"SR_LTMASK", SpecialRegister::LowerLanes},
      {"SR_LEMASK", SpecialRegister::LowerOrSameLanes},
      {"SR_GTMASK", SpecialRegister::HigherLanes},
      {"SR_GEMASK", SpecialRegister::HigherOrSameLanes},
      // The least that the stack pointer may be.
      {"SR_LMEMHIOFF", SpecialRegister::Zero},
      {"SR_SWINLO", SpecialRegister::Zero},
      {"SR_SWINHI", SpecialRegister::SharedWindowHigh},
      {"SR_SMEMSZ", SpecialRegister::SharedSize},
      {"SR_VIRTUALSMID", SpecialRegister::Sm},
      {"SR_VIRTID", SpecialRegister::WarpSlot},
      {"SR_VIRTCFG", SpecialRegister::WarpSlots},
      {"SR_CLOCKLO", SpecialRegister::Clock},
      {"SR_CLOCKHI", SpecialRegister::ClockHigh},
      {"SR_GLOBALTIMERLO", SpecialRegister::Nanoseconds},
      {"SR_GLOBALTIMERHI", SpecialRegister::NanosecondsHigh},
  };
  const std::string name = text.word();
  const auto found = kNames.find(name);
  if (found == kNames.end()) {
    Statement::refuse("unknown special register " + name);
  }
  out.operation = Operation::ReadSpecial;
  out.special_register = found->second;
}

// d, name
void decode_read_special(Statement& text, Instruction& out) {
  out.result = text.result();
  take_special_register(text, out);
}

// The same without a scoreboard, and 64 bits wide unless it says .32.
void decode_read_special_now(Statement& text, Instruction& out) {
  text.results(out, text.has("32") ? 1 : 2);
  take_special_register(text, out);
}

constexpr std::array kControlForms{
    Form{"BRA", "", Unit::Control, decode_branch,
         "With or without a second predicate; `.DIV`, `.CONV`, `.U`, `.U.ANY`"},
    Form{"BRX", "", Unit::Control, decode_branch_by_table},
    Form{"CALL", "", Unit::Control, decode_call,
         "`.REL.NOINC`, `.ABS.NOINC`; through a register; to `printf`, `assert`, `malloc`, `free`"},
    Form{"RET", "", Unit::Control, decode_return, "`.REL.NODEC`, `.ABS.NODEC`"},
    Form{"LEPC", "", Unit::Alu, decode_code_address},
    Form{"EXIT", "", Unit::Control, decode_exit, "With or without a second predicate"},
    Form{"BPT", "", Unit::Control, decode_trap, "`.TRAP`"},
    Form{"NANOSLEEP", "", Unit::Control, decode_sleep, "`.SYNCS`"},
    Form{"NOP", "", Unit::Control, decode_bare<Operation::Nothing>},
    // These wait for faults of earlier accesses, which the executor raises at once.
    Form{"ERRBAR", "", Unit::Control, decode_bare<Operation::Nothing>},
    Form{"CGAERRBAR", "", Unit::Control, decode_bare<Operation::Nothing>},
    Form{"S2R", "S2UR", Unit::Special, decode_read_special,
         "Lane, thread, block, warp and SM numbers; rank in a cluster; lane masks; shared memory's "
         "window and size; "
         "the end of the stack; the clock; the global timer"},
    Form{"CS2R", "", Unit::Alu, decode_read_special_now, "The same; 32 or 64 bits"},
};

}  // namespace

std::span<const Form> control_forms() { return kControlForms; }

}  // namespace weft::isa
