#pragma once

#include "sim/isa/warp/memory_access.h"
#include "sim/memory/address_space.h"

namespace weft {

/// Carries out a global load, store or atomic at once, lane by lane, wherever its lanes lead.
void access_at_once(const isa::Instruction& instruction, const isa::MemoryAccess& access,
                    AddressSpace& memory);

}  // namespace weft
