// How loads, stores, atomics and fences are written.
#include "sim/isa/atomics.h"
#include "sim/isa/forms.h"

namespace weft::isa {
namespace {

/// Takes the size modifier, and returns how many registers the data fills.
unsigned take_size(Statement& text, Instruction& out) {
  struct Size {
    std::uint8_t bytes;
    bool is_signed;
  };
  const Size size = text.any_of<Size>({{"U8", {1, false}},
                                       {"S8", {1, true}},
                                       {"U16", {2, false}},
                                       {"S16", {2, true}},
                                       {"64", {8, false}},
                                       {"128", {16, false}}})
                        .value_or(Size{4, false});
  out.access_bytes = size.bytes;
  out.modifiers.is_signed = size.is_signed;
  return divide_up<unsigned>(size.bytes, 4);
}

Scope take_scope(Statement& text) {
  return text.one_of<Scope>(
      {{"CTA", Scope::Sm}, {"SM", Scope::Sm}, {"GPU", Scope::Gpu}, {"SYS", Scope::System}});
}

void take_space(Statement& text, Instruction& out, Space space) {
  out.space = space;
  if (space == Space::Global) {
    text.require("E");
    if (text.has("STRONG")) {
      out.scope = take_scope(text);
    }
  }
}

// d, [address]
template <Space From>
void decode_load(Statement& text, Instruction& out) {
  out.operation = Operation::Load;
  take_space(text, out, From);
  // Read-only data, and the last use of a spill, take the same way as any other weak load.
  if (From == Space::Global || From == Space::Local) {
    text.has(From == Space::Global ? "CONSTANT" : "LU");
  }
  out.result = text.result(take_size(text, out));
  text.address(out);
}

// [address], a
template <Space To>
void decode_store(Statement& text, Instruction& out) {
  out.operation = Operation::Store;
  take_space(text, out, To);
  const unsigned registers = take_size(text, out);
  text.address(out);
  out.result = text.result(registers);
}

// [PT, d,] [address], [expected,] operand. A reduction is an atomic that returns nothing.
template <bool Returns>
void decode_atomic(Statement& text, Instruction& out) {
  using enum AtomicKind;
  const auto kind = text.one_of<AtomicKind>({{"ADD", Add},
                                             {"MIN", Minimum},
                                             {"MAX", Maximum},
                                             {"INC", Increment},
                                             {"DEC", Decrement},
                                             {"AND", And},
                                             {"OR", Or},
                                             {"XOR", Xor},
                                             {"EXCH", Exchange},
                                             {"CAS", CompareAndSwap}});
  const bool signed_pair = text.has("S64");
  const unsigned registers = signed_pair || text.has("64") ? 2 : 1;
  out.operation = Operation::Atomic;
  out.selector = static_cast<std::uint8_t>(kind);
  out.modifiers.is_signed = signed_pair || text.has("S32");
  out.access_bytes = static_cast<std::uint8_t>(4 * registers);
  take_space(text, out, Space::Global);
  if (Returns) {
    if (text.predicate_result() != kDiscardPredicate) {
      Statement::refuse("only the form without a predicate result is known");
    }
    out.result = text.result(registers);
  }
  text.address(out);
  if (kind == CompareAndSwap) {
    out.atomic_rows[1] = text.result(registers);
  }
  out.atomic_rows[0] = text.result(registers);
}

void decode_fence(Statement& text, Instruction& out) {
  out.operation = Operation::Fence;
  // Waiting for every earlier access gives the order that either kind asks for.
  text.one_of<bool>({{"SC", true}, {"ALL", true}});
  out.scope = take_scope(text);
}

void decode_cache_control(Statement& text, Instruction& out) {
  text.require("IVALL");
  out.operation = Operation::InvalidateL1;
}

constexpr std::array kMemoryForms{
    Form{"LDG", "", Unit::Global, decode_load<Space::Global>},
    Form{"LDL", "", Unit::Global, decode_load<Space::Local>},
    Form{"LDS", "", Unit::Shared, decode_load<Space::Shared>},
    Form{"LDC", "", Unit::Constant, decode_load<Space::Constant>},
    Form{"STG", "", Unit::Global, decode_store<Space::Global>},
    Form{"STL", "", Unit::Global, decode_store<Space::Local>},
    Form{"STS", "", Unit::Shared, decode_store<Space::Shared>},
    // A generic address is taken for a global one. Any other is then out of bounds.
    Form{"LD", "", Unit::Global, decode_load<Space::Global>},
    Form{"ST", "", Unit::Global, decode_store<Space::Global>},
    Form{"ATOM", "", Unit::Global, decode_atomic<true>},
    Form{"ATOMG", "", Unit::Global, decode_atomic<true>},
    Form{"RED", "", Unit::Global, decode_atomic<false>},
    Form{"REDG", "", Unit::Global, decode_atomic<false>},
    Form{"MEMBAR", "", Unit::Global, decode_fence},
    Form{"CCTL", "", Unit::Global, decode_cache_control},
};

}  // namespace

std::span<const Form> memory_forms() { return kMemoryForms; }

}  // namespace weft::isa
