#pragma once

#include <optional>
#include <string>

#include "sim/isa/decode/kernel.h"
#include "tools/lab/silicon/cases.h"

namespace weft::silicon {

constexpr unsigned kFormRegisters = kResultRegister + 2;
constexpr unsigned kFirstUniformRow = isa::kFirstRegisterRow + kFormRegisters;

/// The form as a kernel with the harness's parameters, unless the decoder refuses it.
std::optional<isa::Kernel> kernel_of(const std::string& form, unsigned architecture);

}  // namespace weft::silicon
