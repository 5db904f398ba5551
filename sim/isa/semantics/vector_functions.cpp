// Vector forms of all that vector_arithmetic.cpp leaves. These take their formats and modifiers at
// run time.
#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/registers.h"

// Processors without AVX2 use the definitions, which spares every build much time.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_SSE4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/isa/semantics/vector_functions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/isa/semantics/vector_collectives.h"
#include "sim/isa/semantics/vector_comparisons.h"
#include "sim/isa/semantics/vector_integer_functions.h"
#include "sim/isa/semantics/vector_rare_conversions.h"
#include "sim/isa/semantics/vector_special_functions.h"

HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

Compute rare_form_for_target([[maybe_unused]] const Instruction& instruction) {
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  if (instruction.operation == Operation::Approximate) {
    return special_function_for(instruction);
  }
  for (const auto part :
       {integer_function_for, rare_float_form_for, rare_conversion_for, collective_for}) {
    if (const Compute form = part(instruction)) {
      return form;
    }
  }
#endif
  return nullptr;
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::isa {

HWY_EXPORT(rare_form_for_target);

Compute rare_vector_form(const Instruction& instruction) {
  return HWY_DYNAMIC_DISPATCH(rare_form_for_target)(instruction);
}

}  // namespace weft::isa
#endif
