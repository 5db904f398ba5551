#include "sim/trace/accel_sim/reader/registers.h"

#include "sim/isa/decode/operand_text.h"

namespace weft::accel_sim {
namespace {

constexpr unsigned kUniformZero = 63;
constexpr unsigned kPredicatesOfAKind = 8;

bool is_general(Register operand) { return operand <= kZeroRegister; }
bool is_predicate(Register operand) { return operand >= kFirstPredicate; }

/// The tracer writes URZ as UR63, and PT as P7.
bool is_constant(Register operand) {
  return operand == kZeroRegister || operand == kFirstUniformRegister + kUniformZero ||
         (is_predicate(operand) && (operand - kFirstPredicate + 1) % kPredicatesOfAKind == 0);
}

std::optional<unsigned> register_named(std::string_view word) {
  if (const auto name = isa::register_name(word); name && name->number <= kZeroRegister) {
    return name->uniform
               ? kFirstUniformRegister + std::min(name->number.value_or(kUniformZero), kUniformZero)
               : name->number.value_or(kZeroRegister);
  }
  const unsigned uniform = word.starts_with('U') ? 1 : 0;
  word.remove_prefix(uniform);
  const std::size_t number = word.size() == 2 && word[0] == 'P'
                                 ? std::string_view("01234567T").find(word[1])
                                 : std::string_view::npos;
  if (number == std::string_view::npos) {
    return std::nullopt;
  }
  return kFirstPredicate + uniform * kPredicatesOfAKind +
         std::min(static_cast<unsigned>(number), kPredicatesOfAKind - 1);
}

/// Only a general register can be the first of several.
template <class List>
void add_registers(List& list, Register first, unsigned count) {
  for (unsigned number = first; number < first + (is_general(first) ? count : 1); ++number) {
    if (is_constant(static_cast<Register>(number))) {
      return;
    }
    list.push_back(static_cast<Register>(number));
  }
}

}  // namespace

Operands take_operands(Fields& fields, std::string_view what) {
  Operands operands(fields.number(what, kMostOperands));
  for (Register& operand : operands) {
    const Fields before = fields;
    const auto number = register_named(fields.word("a register"));
    if (!number) {
      before.refuse("a register from R0 to R255, a uniform one or a predicate");
    }
    operand = static_cast<Register>(*number);
  }
  return operands;
}

UsedRegisters registers_used(const Opcode& opcode, Operands results, Operands sources) {
  if (const auto first = std::ranges::find_if(sources, is_general);
      opcode.hides_result && first != sources.end() && results.size() < kMostOperands &&
      std::ranges::none_of(results, is_general)) {
    results.push_back(*first);
    sources.erase(first);
  }
  UsedRegisters used;
  for (const Register first : results) {
    add_registers(used.results, first, opcode.result_registers);
  }
  const std::array sizes{opcode.first_source_registers, opcode.source_registers,
                         opcode.third_source_registers};
  std::size_t place = 0;
  for (const Register first : sources) {
    add_registers(used.sources, first, sizes[std::min(place, sizes.size() - 1)]);
    // A uniform register is an operand of arithmetic, but only a part of an access's address.
    place += is_general(first) || (!is_predicate(first) && opcode.access_bytes == 0) ? 1 : 0;
  }
  // Arithmetic on registers that leaves no register behind has set a predicate.
  const bool is_comparison =
      results.empty() && !sources.empty() && traits_of(opcode.unit).is_arithmetic;
  if (is_comparison || std::ranges::any_of(used.results, is_predicate)) {
    used.results.push_back(kLatestPredicate);
  }
  if (opcode.role == Role::Branches ||
      (opcode.role == Role::Selects && std::ranges::none_of(sources, is_predicate))) {
    used.sources.push_back(kLatestPredicate);
  }
  return used;
}

}  // namespace weft::accel_sim
