// How the 32 addresses of one instruction become lines, or passes over shared memory's banks.
#pragma once

#include <span>

#include "models/memory/request.h"
#include "sim/isa/warp/memory_access.h"

namespace weft {

/// The part of an access that falls in one line.
struct LineAccess {
  Address line;
  isa::LaneMask lanes;
  SectorMask sectors;
  bool is_run = false;  ///< If set, its lanes are neighbours, and each follows the one before.
};

using LineAccesses = std::array<LineAccess, isa::kWarpSize>;

/// Groups the lanes by line, in order of first use. Returns the part of `buffer` that it filled.
std::span<const LineAccess> coalesce(const isa::MemoryAccess& access, LineAccesses& buffer);

/// The cycles for which a shared-memory access holds the 32 banks, each of which serves one word a
/// cycle. Lanes that want the same word get it together.
unsigned bank_passes(const isa::MemoryAccess& access);

/// The same for a load from shared memory, where neighbouring lanes that want the same wide item
/// count as one.
unsigned shared_load_passes(const isa::MemoryAccess& access);
/// The same for an atomic, where lanes that want the same word take turns. It reads and then
/// writes, which takes `fewest` passes, and a swap takes that many for each turn.
unsigned atomic_passes(const isa::MemoryAccess& access, unsigned fewest);

/// The cycles for which an access holds the banks of the L1's tags.
unsigned tag_passes(std::span<const LineAccess> lines, unsigned tag_banks);
constexpr unsigned kMostTagBanks = 32;

}  // namespace weft
