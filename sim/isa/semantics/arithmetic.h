// The two implementations of the operations that compute from registers alone.
#pragma once

#include "sim/isa/instruction.h"

namespace weft::isa {

/// The definition of an operation, a lane at a time. Null if it needs more than registers.
Compute scalar_form(Operation operation);

/// The same in the best vector instructions that this processor has. Null if there is none for the
/// operation with these modifiers.
Compute vector_form(const Instruction& instruction);

// The parts of `scalar_form`, a file each.
Compute integer_arithmetic_form(Operation operation);
Compute integer_function_form(Operation operation);
Compute float_arithmetic_form(Operation operation);
Compute conversion_form(Operation operation);
Compute collective_form(Operation operation);

}  // namespace weft::isa
