// How the 32 addresses of one instruction become lines, or passes over shared memory's banks.
#pragma once

#include <span>

#include "models/memory/request.h"
#include "sim/isa/memory_access.h"

namespace weft {

/// The part of an access that falls in one line.
struct LineAccess {
  Address line;
  isa::LaneMask lanes;
  SectorMask sectors;
};

using LineAccesses = std::array<LineAccess, isa::kWarpSize>;

/// Groups the lanes by line, in order of first use. Returns the part of `buffer` that it filled.
std::span<const LineAccess> coalesce(const isa::MemoryAccess& access, LineAccesses& buffer);

/// The cycles for which a shared-memory access holds the 32 banks, each of which serves one word a
/// cycle. Lanes that want the same word get it together.
unsigned bank_passes(const isa::MemoryAccess& access);

/// The constant cache serves one address a cycle.
unsigned distinct_addresses(const isa::MemoryAccess& access);

}  // namespace weft
