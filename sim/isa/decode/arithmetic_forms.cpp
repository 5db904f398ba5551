// How integer arithmetic is written. Each comment gives the operands in order.
#include "sim/isa/decode/forms.h"
#include "sim/isa/decode/operand_text.h"

namespace weft::isa {
namespace {

/// A sum that takes a carry (.X) inverts where a plain one negates.
AllowedSign sign_in_sum(bool takes_carry) {
  return takes_carry ? Operand::kInverted : Operand::kNegated;
}

/// An H200 traps such an IADD3 or LEA as an illegal instruction.
void refuse_two_negations(const Instruction& sum) {
  if (sum.sources[0].sign != Operand::kPlain && sum.sources[1].sign != Operand::kPlain) {
    Statement::refuse("a GPU cannot negate both of the first two sources");
  }
}

// d, a
void decode_move(Statement& text, Instruction& out) {
  out.operation = Operation::Move;
  out.result = text.result();
  out.sources[0] = text.source();
}

// d, c[bank][offset]. Whole words at a fixed offset are moves; the rest is loaded.
void decode_uniform_constant(Statement& text, Instruction& out) {
  const unsigned registers = take_size(text, out);
  text.results(out, registers);
  const bool is_indexed =
      text.peek().find("[UR") != std::string_view::npos && !text.peek().ends_with("[URZ]");
  if (out.access_bytes < 4 || is_indexed) {
    out.operation = Operation::Load;
    out.space = Space::Constant;
    text.address(out);
    return;
  }
  out.operation = Operation::Move;
  out.access_bytes = 0;
  if (registers == 1) {
    out.sources[0] = text.source();
  } else if (registers == 2) {
    std::tie(out.sources[0], out.sources[1]) = text.source_pair();
  } else {
    Statement::refuse("unknown modifier .128");
  }
}

// d, a, b, p
void decode_select(Statement& text, Instruction& out) {
  out.operation = Operation::Select;
  out.result = text.result();
  out.sources = {text.source(), text.source()};
  out.predicates[0] = text.predicate();
}

// d, a, b
void decode_add_two(Statement& text, Instruction& out) {
  out.operation = text.has("16x2") ? Operation::AddHalves : Operation::Add;
  out.result = text.result();
  out.sources = {text.source(), text.source(Operand::kNegated)};
}

// d, a, b, c, all of 64 bits
void decode_add_wide(Statement& text, Instruction& out) {
  out.operation = Operation::AddWide;
  text.results(out, 2);
  for (unsigned index = 0; index < 3; ++index) {
    if (immediate_value(text.peek())) {
      const std::uint32_t low = text.immediate(~0U);
      out.sources[index] = text.tables().literal({std::nullopt, low});
      out.sources[index + kUpperWords] = text.tables().literal({std::nullopt, 0 - (low >> 31)});
    } else {
      std::tie(out.sources[index], out.sources[index + kUpperWords]) =
          text.source_pair(Operand::kNegated);
    }
  }
}

// d, [carry out, [carry out]], a, b, c, [carry in, carry in]
void decode_add_three(Statement& text, Instruction& out) {
  if (text.is_uniform() && text.has("64")) {
    decode_add_wide(text, out);
    refuse_two_negations(out);
    return;
  }
  const bool takes_carry = text.has("X");
  out.result = text.result();
  out.operation =
      takes_carry || text.next_is_predicate() ? Operation::AddWithCarries : Operation::Add;
  out.predicate_results = {text.optional_predicate_result(), text.optional_predicate_result()};
  const AllowedSign sign = sign_in_sum(takes_carry);
  out.sources = {text.source(sign), text.source(sign), text.source(sign)};
  refuse_two_negations(out);
  if (takes_carry) {
    out.predicates[0] = text.predicate();
    out.predicates[1] = text.predicate();
  }
}

// d, [carry out], a, b, c, [carry in]. For .WIDE and .HI, c has 64 bits.
void decode_multiply_add(Statement& text, Instruction& out) {
  const bool takes_carry = text.has("X");
  out.modifiers.is_signed = !text.has("U32");
  const bool wide = text.has("WIDE");
  if (wide || text.has("HI")) {
    out.operation = Operation::MultiplyWide;
    out.unit = wide ? Unit::MultiplyWide : Unit::MultiplyHigh;
    if (wide) {
      text.results(out, 2);
    } else {
      out.result_high = text.result();
    }
    out.predicate_results[0] = text.optional_predicate_result();
    out.sources = {text.source(), text.source()};
    std::tie(out.sources[2], out.sources[3]) = text.source_pair(sign_in_sum(takes_carry));
  } else {
    // These only tell a reader what the multiplication is used for.
    text.any_of<bool>({{"MOV", true}, {"SHL", true}, {"IADD", true}});
    out.operation = Operation::MultiplyAdd;
    out.result = text.result();
    out.sources = {text.source(), text.source(), text.source(sign_in_sum(takes_carry))};
  }
  if (takes_carry) {
    out.predicates[0] = text.predicate();
  }
}

// [nonzero], d, a, b, c, table, a predicate that also makes the first result true
void decode_logic(Statement& text, Instruction& out) {
  text.require("LUT");
  out.operation = Operation::Logic;
  out.predicate_results[0] = text.optional_predicate_result();
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
  out.truth_table = static_cast<std::uint8_t>(text.immediate(0xff));
  out.predicates[0] = text.predicate();
}

Operand take_sign_bit(Statement& text) {
  text.strip_from_next(".SIGN");
  return text.source();
}

// p, PT, a, b, c, table, unused table. The sources are predicates, or the signs of registers.
void decode_predicate_logic(Statement& text, Instruction& out) {
  text.require("LUT");
  out.operation = Operation::PredicateLogic;
  out.predicate_results[0] = text.predicate_result();
  if (text.predicate_result() != kDiscardPredicate) {
    Statement::refuse("only the form with one result is known");
  }
  if (text.next_is_predicate()) {
    out.predicates = {text.predicate(), text.predicate(), text.predicate()};
  } else {
    out.operation = Operation::SignLogic;
    out.sources = {take_sign_bit(text), take_sign_bit(text), take_sign_bit(text)};
  }
  out.truth_table = static_cast<std::uint8_t>(text.immediate(0xff));
  text.immediate(0xff);
}

// d, low, distance, high
void decode_shift(Statement& text, Instruction& out) {
  struct Type {
    bool is_signed;
    bool wide;
  };
  const auto type = text.one_of<Type>({{"U32", {false, false}},
                                       {"S32", {true, false}},
                                       {"U64", {false, true}},
                                       {"S64", {true, true}}});
  out.operation = Operation::Shift;
  out.modifiers.is_signed = type.is_signed;
  out.modifiers.wide = type.wide;
  out.modifiers.left = text.one_of<bool>({{"L", true}, {"R", false}});
  out.modifiers.wrap = text.has("W");
  out.modifiers.high = text.has("HI");
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
}

// d, [carry out], a, b, [upper word of a], distance, [carry in]
void decode_shift_add(Statement& text, Instruction& out) {
  const bool takes_carry = text.has("X");
  out.operation = Operation::ShiftAdd;
  out.modifiers.high = text.has("HI");
  out.modifiers.is_signed = out.modifiers.high && text.has("SX32");
  out.result = text.result();
  out.predicate_results[0] = text.optional_predicate_result();
  out.sources = {text.source(sign_in_sum(takes_carry)), text.source(sign_in_sum(takes_carry))};
  refuse_two_negations(out);
  if (out.modifiers.high && !out.modifiers.is_signed) {
    out.sources[2] = text.source();
  }
  out.shift_distance = static_cast<std::uint8_t>(text.immediate(31));
  if (takes_carry) {
    out.predicates[0] = text.predicate();
  }
}

// d, bytes 0 to 3, selector, bytes 4 to 7
void decode_permute(Statement& text, Instruction& out) {
  using enum PermuteMode;
  const auto mode = text.any_of<PermuteMode>({{"F4E", Forward},
                                              {"B4E", Backward},
                                              {"RC8", RepeatByte},
                                              {"ECL", ClampLeft},
                                              {"ECR", ClampRight},
                                              {"RC16", RepeatHalf}});
  out.operation = mode ? Operation::PermuteByMode : Operation::Permute;
  out.permute_mode = mode.value_or(Forward);
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
}

// holds, fails, a, b, combined with, [result for the lower words]
void decode_compare(Statement& text, Instruction& out) {
  out.operation = Operation::Compare;
  out.orderings = text.one_of<Orderings>({{"LT", kLess},
                                          {"EQ", kEqual},
                                          {"GT", kGreater},
                                          {"LE", kLess | kEqual},
                                          {"NE", kLess | kGreater},
                                          {"GE", kGreater | kEqual}});
  out.combine = take_combination(text);
  out.modifiers.is_signed = !text.has("U32");
  out.modifiers.extended = text.has("EX");
  out.predicate_results = {text.predicate_result(), text.predicate_result()};
  out.sources = {text.source(), text.source()};
  out.predicates[0] = text.predicate();
  if (out.modifiers.extended) {
    out.predicates[1] = text.predicate();
  }
}

constexpr std::array kArithmeticForms{
    Form{"MOV", "UMOV", Unit::Alu, decode_move, ""},
    Form{"", "ULDC", Unit::Uniform, decode_uniform_constant, "8 to 64 bits; `c[bank][UR+n]`"},
    Form{"SEL", "USEL", Unit::Alu, decode_select, ""},
    Form{"VIADD", "", Unit::Multiply, decode_add_two, "`.16x2`; the second source may be negated"},
    Form{"IADD3", "UIADD3", Unit::Alu, decode_add_three,
         "Up to two carries out; `.X` with two carries in; `-R`, and `~R` in `.X`; `UIADD3.64`"},
    Form{"IMAD", "UIMAD", Unit::Multiply, decode_multiply_add,
         "Plain, `.WIDE`, `.HI`; `.U32`; `.X`; carry out; negated addend; `.MOV`, `.SHL`, `.IADD`"},
    Form{"LOP3", "ULOP3", Unit::Alu, decode_logic, "`.LUT`, with or without a predicate result"},
    Form{"PLOP3", "UPLOP3", Unit::Alu, decode_predicate_logic,
         "`.LUT` of three predicates or three `R.SIGN`, with one result"},
    Form{"SHF", "USHF", Unit::Alu, decode_shift,
         "`.L`, `.R`; `.U32`, `.S32`, `.U64`, `.S64`; `.W`; `.HI`"},
    Form{"LEA", "ULEA", Unit::Alu, decode_shift_add,
         "`.HI`, `.SX32`, `.X`; carry out; one negated source"},
    Form{"PRMT", "UPRMT", Unit::Alu, decode_permute, "Every mode"},
    Form{"ISETP", "UISETP", Unit::Alu, decode_compare,
         "`.LT`, `.LE`, `.EQ`, `.NE`, `.GE`, `.GT`; `.AND`, `.OR`, `.XOR`; `.U32`; `.EX`"},
};

}  // namespace

std::span<const Form> arithmetic_forms() { return kArithmeticForms; }

}  // namespace weft::isa
