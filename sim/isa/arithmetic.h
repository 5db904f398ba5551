// The two implementations of the operations that compute from registers alone.
#pragma once

#include "sim/isa/instruction.h"

namespace weft::isa {

/// The definition of an operation, a lane at a time. Null if it needs more than registers.
Compute scalar_form(Operation operation);

/// The same in the best vector instructions that this processor has. Null if there is none.
Compute vector_form(Operation operation);

}  // namespace weft::isa
