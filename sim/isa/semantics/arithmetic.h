// The two implementations of the operations that compute from registers alone.
#pragma once

#include "sim/isa/instruction.h"

namespace weft::isa {

/// For each PermuteMode, the nibbles that the selector's lowest two bits stand for.
constexpr std::array<std::array<std::uint16_t, 4>, 6> kNibblesOfPermuteModes{
    {{0x3210, 0x4321, 0x5432, 0x6543},
     {0x5670, 0x6701, 0x7012, 0x0123},
     {0x0000, 0x1111, 0x2222, 0x3333},
     {0x3210, 0x3211, 0x3222, 0x3333},
     {0x0000, 0x1110, 0x2210, 0x3210},
     {0x1010, 0x3232, 0x1010, 0x3232}}};

/// The definition of an operation, a lane at a time. Null if it needs more than registers.
Compute scalar_form(Operation operation);

/// The same in the best vector instructions that this processor has. Null if there is none for the
/// operation with these modifiers.
Compute vector_form(const Instruction& instruction);

// The parts of `vector_form`. The second serves only where the first has none.
Compute common_vector_form(const Instruction& instruction);
Compute rare_vector_form(const Instruction& instruction);

// The parts of `scalar_form`, a file each.
Compute integer_arithmetic_form(Operation operation);
Compute integer_function_form(Operation operation);
Compute float_arithmetic_form(Operation operation);
Compute conversion_form(Operation operation);
Compute collective_form(Operation operation);

}  // namespace weft::isa
