#pragma once

#include <vector>

#include "sim/isa/warp/access_forms.h"

namespace weft::isa {

/// What the executor needs to know of an instruction to go the short way.
struct Shortcut {
  DirectAccess access = nullptr;  ///< For a plain load or store.
  /// Whether another warp could tell when it runs, or it may go round a loop.
  bool may_be_seen = false;
};

/// One for each instruction.
std::vector<Shortcut> find_shortcuts(const std::vector<Instruction>& code);

}  // namespace weft::isa
