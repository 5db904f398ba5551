// Lets the host's floating-point unit round as an instruction asks.
#pragma once

#include <cfenv>

#include "sim/isa/instruction.h"

namespace weft::isa {

inline void set_host_rounding(Rounding rounding) {
#ifdef __x86_64__
  // The C library sets the old unit too. And with all flags raised, no operation pauses to raise
  // one.
  constexpr unsigned kMasksAndFlags = 0x1fbf;
  __builtin_ia32_ldmxcsr(kMasksAndFlags | static_cast<unsigned>(rounding) << 13);
#else
  constexpr std::array kModes{FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  std::fesetround(kModes[static_cast<unsigned>(rounding)]);
#endif
}

template <Compute Form>
void with_host_rounding(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  // The compiler cannot see through this call, so it moves no arithmetic out of the mode.
  const volatile Compute form = Form;
  set_host_rounding(instruction.rounding);
  form(registers, instruction, lanes);
  set_host_rounding(Rounding::NearestEven);
}

/// `Form` must round only once.
template <Compute Form>
Compute rounding_as(const Instruction& instruction) {
  return instruction.rounding == Rounding::NearestEven ? Form : with_host_rounding<Form>;
}

}  // namespace weft::isa
