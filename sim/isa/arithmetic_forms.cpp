// How the arithmetic instructions are written. Each comment gives the operands in order.
#include <charconv>
#include <cmath>

#include "sim/isa/forms.h"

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

void take_result_pair(Statement& text, Instruction& out) {
  out.result = text.result(2);
  out.result_high = static_cast<Row>(out.result + 1);
}

// d, a
void decode_move(Statement& text, Instruction& out) {
  out.operation = Operation::Move;
  out.result = text.result();
  out.sources[0] = text.source();
}

// d, c[bank][offset]
void decode_uniform_constant(Statement& text, Instruction& out) {
  if (!text.has("64")) {
    decode_move(text, out);
    return;
  }
  out.operation = Operation::Move;
  take_result_pair(text, out);
  std::tie(out.sources[0], out.sources[1]) = text.source_pair();
}

/// The 16 bits of a finite half-precision number, as nvdisasm prints it.
std::uint32_t half_bits(const std::string& text) {
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  constexpr double kLargestHalf = 65504;
  if (failure != std::errc{} || end != text.data() + text.size() ||
      !(std::abs(value) <= kLargestHalf)) {
    Statement::refuse("only finite half-precision constants are known");
  }
  // Subnormals share the smallest exponent, and a normal number's leading one adds 1 to its field.
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const auto significand = std::lround(std::ldexp(std::abs(value), 10 - exponent));
  return static_cast<std::uint32_t>(((exponent + 14) << 10) + significand) |
         (std::signbit(value) ? 0x8000 : 0);
}

// d, -RZ, RZ, upper half, lower half: how sm_90 loads a constant through an idle pipe.
void decode_half_constant(Statement& text, Instruction& out) {
  text.require("MMA");
  out.operation = Operation::Move;
  out.result = text.result();
  if (text.word() != "-RZ" || text.word() != "RZ") {
    Statement::refuse("only the form that loads a constant is known");
  }
  const std::uint32_t upper = half_bits(text.word());
  out.sources[0] = text.tables().literal({std::nullopt, upper << 16 | half_bits(text.word())});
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
  out.operation = Operation::Add;
  out.result = text.result();
  out.sources = {text.source(), text.source(Operand::kNegated)};
}

// d, [carry out, [carry out]], a, b, c, [carry in, carry in]
void decode_add_three(Statement& text, Instruction& out) {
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
    out.unit = Unit::MultiplyWide;
    if (wide) {
      take_result_pair(text, out);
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

// [nonzero], d, a, b, c, table, !PT
void decode_logic(Statement& text, Instruction& out) {
  text.require("LUT");
  out.operation = Operation::Logic;
  out.predicate_results[0] = text.optional_predicate_result();
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
  out.selector = static_cast<std::uint8_t>(text.immediate(0xff));
  if (const Predicate last = text.predicate(); last.index != kTruePredicate || !last.negated) {
    Statement::refuse("only the form that ends in !PT is known");
  }
}

// p, PT, a, b, c, table, unused table
void decode_predicate_logic(Statement& text, Instruction& out) {
  text.require("LUT");
  out.operation = Operation::PredicateLogic;
  out.predicate_results[0] = text.predicate_result();
  if (text.predicate_result() != kDiscardPredicate) {
    Statement::refuse("only the form with one result is known");
  }
  out.predicates = {text.predicate(), text.predicate(), text.predicate()};
  out.selector = static_cast<std::uint8_t>(text.immediate(0xff));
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
  out.selector = static_cast<std::uint8_t>(text.immediate(31));
  if (takes_carry) {
    out.predicates[0] = text.predicate();
  }
}

// d, bytes 0 to 3, selector, bytes 4 to 7
void decode_permute(Statement& text, Instruction& out) {
  out.operation = Operation::Permute;
  out.result = text.result();
  out.sources = {text.source(), text.source(), text.source()};
}

// holds, fails, a, b, combined with, [result for the lower words]
void decode_compare(Statement& text, Instruction& out) {
  out.operation = Operation::Compare;
  out.selector = text.one_of<std::uint8_t>({{"LT", kLess},
                                            {"EQ", kEqual},
                                            {"GT", kGreater},
                                            {"LE", kLess | kEqual},
                                            {"NE", kLess | kGreater},
                                            {"GE", kGreater | kEqual}});
  out.combine =
      text.one_of<Combine>({{"AND", Combine::And}, {"OR", Combine::Or}, {"XOR", Combine::Xor}});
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
    Form{"MOV", "UMOV", Unit::Alu, decode_move},
    Form{"", "ULDC", Unit::Uniform, decode_uniform_constant},
    Form{"HFMA2", "", Unit::Half, decode_half_constant},
    Form{"SEL", "USEL", Unit::Alu, decode_select},
    Form{"VIADD", "", Unit::Multiply, decode_add_two},
    Form{"IADD3", "UIADD3", Unit::Alu, decode_add_three},
    Form{"IMAD", "UIMAD", Unit::Multiply, decode_multiply_add},
    Form{"LOP3", "ULOP3", Unit::Alu, decode_logic},
    Form{"PLOP3", "UPLOP3", Unit::Alu, decode_predicate_logic},
    Form{"SHF", "USHF", Unit::Alu, decode_shift},
    Form{"LEA", "ULEA", Unit::Alu, decode_shift_add},
    Form{"PRMT", "UPRMT", Unit::Alu, decode_permute},
    Form{"ISETP", "UISETP", Unit::Alu, decode_compare},
};

}  // namespace

std::span<const Form> arithmetic_forms() { return kArithmeticForms; }

}  // namespace weft::isa
