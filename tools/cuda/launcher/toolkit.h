// The programs of NVIDIA's toolkit that take device code apart.
#pragma once

#include <string>
#include <vector>

#include "sim/core/files.h"

namespace weft::cuda::launcher {

/// Looks on the PATH, beside nvcc, and in the usual places of a toolkit. Throws InputError, which
/// says how to get it.
Path find_tool(const std::string& name);

/// Runs it in `folder`, and returns the file there that holds its standard output. Throws
/// InputError with its complaint.
Path run_tool(const std::string& name, std::vector<std::string> arguments, const Path& folder);

}  // namespace weft::cuda::launcher
