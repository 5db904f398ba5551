// The coalescer's answers, remembered. Most of a kernel's accesses have lanes that lie to each
// other as an earlier one's did, and to recognise that takes a few vector instructions.
#pragma once

#include "models/memory/l1/coalescer.h"

namespace weft::known_patterns {

struct InCache {
  std::span<const LineAccess> lines;  ///< As `coalesce` gives them.
  unsigned passes;                    ///< For its data's banks, or for those of its tags.
};

InCache in_cache(const isa::MemoryAccess& access, unsigned tag_banks, LineAccesses& buffer);

/// `shared_load_passes` if lanes can pair up, and else `bank_passes`.
unsigned in_shared(const isa::MemoryAccess& access, bool can_pair_up);

}  // namespace weft::known_patterns
