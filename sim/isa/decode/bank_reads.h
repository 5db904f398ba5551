#pragma once

#include <span>

#include "sim/isa/listing/listing.h"

namespace weft::isa {

/// Fills in `bank_reads` for the arithmetic of fixed latency, from the registers that its text
/// names.
void count_bank_reads(std::span<const ListedInstruction> listed, std::span<Instruction> decoded);

}  // namespace weft::isa
