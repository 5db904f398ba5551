#include "tools/lab/silicon/form_kernel.h"

#include "sim/core/error.h"
#include "sim/isa/architecture.h"

namespace weft::silicon {

std::optional<isa::Kernel> kernel_of(const std::string& form, unsigned architecture) {
  isa::KernelListing listing;
  listing.architecture = architecture;
  listing.registers = kFormRegisters;
  listing.parameter_base = isa::architecture(architecture).parameter_base;
  listing.parameters = {{kCaseOffset, sizeof(Case)}};
  listing.instructions = {{{}, form}, {{}, "EXIT"}};
  try {
    return isa::Kernel(std::move(listing));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace weft::silicon
