// How branches, barriers and reads of special registers are written.
#include <map>

#include "sim/isa/convergence.h"
#include "sim/isa/forms.h"

namespace weft::isa {
namespace {

/// A branch or exit may name a second predicate, which must hold as well as the guard.
void take_condition(Statement& text, Instruction& out) {
  out.predicates[0] = text.next_is_predicate() ? text.predicate() : Predicate{};
}

std::uint8_t take_convergence_barrier(Statement& text) {
  const std::string name = text.word();
  for (std::uint8_t barrier = 0; barrier < Convergence::kBarriers; ++barrier) {
    if (name == "B" + std::to_string(barrier)) {
      return barrier;
    }
  }
  Statement::refuse("unknown convergence barrier " + name);
}

template <Operation What>
void decode_bare(Statement& /*text*/, Instruction& out) {
  out.operation = What;
}

// [p], target
void decode_branch(Statement& text, Instruction& out) {
  out.operation = Operation::Branch;
  take_condition(text, out);
  out.offset = text.target();
}

// There is no hardware stack: the caller has put the return address in registers.
void decode_call(Statement& text, Instruction& out) {
  text.require("REL");
  text.require("NOINC");
  decode_branch(text, out);
}

// [p], offset register, base
void decode_return(Statement& text, Instruction& out) {
  text.require("REL");
  text.require("NODEC");
  out.operation = Operation::Return;
  take_condition(text, out);
  std::tie(out.sources[0], out.sources[1]) = text.source_pair();
  out.offset = text.target();
}

void decode_exit(Statement& text, Instruction& out) {
  out.operation = Operation::Exit;
  take_condition(text, out);
}

// barrier, the place where the lanes meet
void decode_mark_convergence(Statement& text, Instruction& out) {
  out.operation = Operation::MarkConvergence;
  out.selector = take_convergence_barrier(text);
  out.offset = text.target();
}

void decode_converge(Statement& text, Instruction& out) {
  out.operation = Operation::Converge;
  out.selector = take_convergence_barrier(text);
}

void decode_barrier(Statement& text, Instruction& out) {
  text.require("SYNC");
  text.has("DEFER_BLOCKING");
  out.operation = Operation::Barrier;
  out.selector = static_cast<std::uint8_t>(text.immediate(15));
}

// scoreboard, 0x0: a wait like those in the control bits, as an instruction of its own.
void decode_scoreboard_wait(Statement& text, Instruction& out) {
  text.require("LE");
  out.operation = Operation::Nothing;
  const std::string name = text.word();
  text.immediate(0);
  for (unsigned board = 0; board < kScoreboards; ++board) {
    if (name == "SB" + std::to_string(board)) {
      out.control.wait_mask |= static_cast<std::uint8_t>(1U << board);
      return;
    }
  }
  Statement::refuse("unknown scoreboard " + name);
}

// nanoseconds
void decode_sleep(Statement& text, Instruction& out) {
  out.operation = Operation::Sleep;
  out.sources[0] = text.source();
}

void take_special_register(Statement& text, Instruction& out) {
  static const std::map<std::string, SpecialRegister> kNames{
      {"SRZ", SpecialRegister::Zero},
      // Without clusters, every block is the first of its own.
      {"SR_CgaCtaId", SpecialRegister::Zero},
      {"SR_LANEID", SpecialRegister::Lane},
      {"SR_TID.X", SpecialRegister::ThreadX},
      {"SR_TID.Y", SpecialRegister::ThreadY},
      {"SR_TID.Z", SpecialRegister::ThreadZ},
      {"SR_CTAID.X", SpecialRegister::BlockX},
      {"SR_CTAID.Y", SpecialRegister::BlockY},
      {"SR_CTAID.Z", SpecialRegister::BlockZ},
      {"SR_CLOCKLO", SpecialRegister::Clock},
  };
  const std::string name = text.word();
  const auto found = kNames.find(name);
  if (found == kNames.end()) {
    Statement::refuse("unknown special register " + name);
  }
  out.operation = Operation::ReadSpecial;
  out.selector = static_cast<std::uint8_t>(found->second);
}

// d, name
void decode_read_special(Statement& text, Instruction& out) {
  out.result = text.result();
  take_special_register(text, out);
}

// The same without a scoreboard, and 64 bits wide unless it says .32.
void decode_read_special_now(Statement& text, Instruction& out) {
  const bool wide = !text.has("32");
  out.result = text.result(wide ? 2 : 1);
  out.result_high = wide ? static_cast<Row>(out.result + 1) : kDiscardRow;
  take_special_register(text, out);
}

constexpr std::array kControlForms{
    Form{"BRA", "", Unit::Control, decode_branch},
    Form{"CALL", "", Unit::Control, decode_call},
    Form{"RET", "", Unit::Control, decode_return},
    Form{"EXIT", "", Unit::Control, decode_exit},
    Form{"BSSY", "", Unit::Control, decode_mark_convergence},
    Form{"BSYNC", "", Unit::Control, decode_converge},
    Form{"YIELD", "", Unit::Control, decode_bare<Operation::Yield>},
    Form{"BAR", "", Unit::Control, decode_barrier},
    Form{"DEPBAR", "", Unit::Control, decode_scoreboard_wait},
    Form{"NANOSLEEP", "", Unit::Control, decode_sleep},
    Form{"NOP", "", Unit::Control, decode_bare<Operation::Nothing>},
    // These wait for faults of earlier accesses, which the executor raises at once.
    Form{"ERRBAR", "", Unit::Control, decode_bare<Operation::Nothing>},
    Form{"CGAERRBAR", "", Unit::Control, decode_bare<Operation::Nothing>},
    Form{"S2R", "S2UR", Unit::Special, decode_read_special},
    Form{"CS2R", "", Unit::Alu, decode_read_special_now},
};

}  // namespace

std::span<const Form> control_forms() { return kControlForms; }

}  // namespace weft::isa
