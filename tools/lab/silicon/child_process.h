#pragma once

#include <functional>

#include "sim/core/error.h"

namespace weft::silicon {

/// Runs `work` in a process of its own, and returns how that ended. An Error's message is printed.
///
/// A kernel's fault leaves the driver unusable for the rest of its process.
ExitStatus in_child_process(const std::function<void()>& work);

}  // namespace weft::silicon
