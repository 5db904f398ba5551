// What lets the executor run a warp through many instructions at once.
#pragma once

#include <vector>

#include "sim/isa/warp/access_forms.h"

namespace weft::isa {

/// One for each instruction: null, unless it is a plain load or store.
std::vector<DirectAccess> find_direct_accesses(const std::vector<Instruction>& code);

/// Sets `Modifiers::is_unseen`.
void mark_unseen(std::vector<Instruction>& code);

}  // namespace weft::isa
