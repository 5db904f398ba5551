#include "sim/isa/semantics/arithmetic.h"

#include "sim/isa/semantics/matrix_fragments.h"
#include "sim/isa/semantics/narrow_floats.h"

namespace weft::isa {

Compute scalar_form(Operation operation) {
  for (const auto part : {integer_arithmetic_form, integer_function_form, float_arithmetic_form,
                          conversion_form, collective_form, narrow_float_form, matrix_form}) {
    if (const Compute form = part(operation)) {
      return form;
    }
  }
  return nullptr;
}

Compute vector_form(const Instruction& instruction) {
  const Compute common = common_vector_form(instruction);
  return common != nullptr ? common : rare_vector_form(instruction);
}

}  // namespace weft::isa
