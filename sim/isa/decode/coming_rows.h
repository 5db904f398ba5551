#pragma once

#include <vector>

#include "sim/isa/instruction.h"

namespace weft::isa {

/// The registers that a warp is likely to use next. Zeros fill it up.
using ComingRows = std::array<Row, 8>;

/// For each instruction. It is only a hint for the host's cache.
std::vector<ComingRows> find_coming_rows(const std::vector<Instruction>& code);

}  // namespace weft::isa
