#include "tools/cuda/launcher/toolkit.h"

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/os/environment.h"
#include "sim/os/tool_output.h"

namespace weft::cuda::launcher {

std::vector<Path> toolkit_roots() {
  std::vector<Path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(variable)) {
      folders.emplace_back(root);
    }
  }
  if (const auto nvcc = find_executable("nvcc")) {
    folders.push_back(std::filesystem::canonical(*nvcc).parent_path().parent_path());
  }
  folders.insert(folders.end(), {"/usr/local/cuda", "/opt/cuda"});
  return folders;
}

std::optional<Path> look_for_tool(const std::string& name) {
  if (const auto file = find_executable(name)) {
    return std::filesystem::absolute(*file);
  }
  for (const Path& root : toolkit_roots()) {
    if (const auto file = find_executable(root / "bin" / name)) {
      return std::filesystem::absolute(*file);
    }
  }
  return std::nullopt;
}

Path find_tool(const std::string& name) {
  if (const auto file = look_for_tool(name)) {
    return *file;
  }
  throw InputError(fmt::format(
      "{} is needed to read the program's device code, but is neither on the PATH nor in a CUDA "
      "toolkit; set CUDA_HOME, or install it: micromamba install -c conda-forge cuda-{}",
      name, name == "ptxas" || name == "nvlink" ? "nvcc-tools" : name));
}

Path run_tool(const std::string& name, std::vector<std::string> arguments, const Path& folder) {
  return output_of_tool(find_tool(name), std::move(arguments), folder);
}

}  // namespace weft::cuda::launcher
