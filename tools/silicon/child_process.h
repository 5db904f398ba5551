#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/files.h"

namespace weft::silicon {

/// Runs `work` in a process of its own, and returns how that ended. An Error's message is printed.
///
/// A kernel's fault leaves the driver unusable for the rest of its process.
ExitStatus in_child_process(const std::function<void()>& work);

/// What the nvdisasm on the PATH prints. The text passes through the file `scratch`.
std::string nvdisasm(std::vector<std::string> arguments, const Path& scratch);

}  // namespace weft::silicon
