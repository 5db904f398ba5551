// How loads, stores and fences are written.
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
    Form{"MEMBAR", "", Unit::Global, decode_fence},
    Form{"CCTL", "", Unit::Global, decode_cache_control},
};

}  // namespace

std::span<const Form> memory_forms() { return kMemoryForms; }

}  // namespace weft::isa
