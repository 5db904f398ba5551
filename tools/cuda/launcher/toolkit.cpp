#include "tools/cuda/launcher/toolkit.h"

#include <fmt/format.h>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/child_process.h"
#include "sim/os/environment.h"

namespace weft::cuda::launcher {
namespace {

std::vector<Path> toolkit_folders() {
  std::vector<Path> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* root = std::getenv(variable)) {
      folders.push_back(Path{root} / "bin");
    }
  }
  if (const auto nvcc = find_executable("nvcc")) {
    folders.push_back(std::filesystem::canonical(*nvcc).parent_path());
  }
  folders.insert(folders.end(), {"/usr/local/cuda/bin", "/opt/cuda/bin"});
  return folders;
}

}  // namespace

Path find_tool(const std::string& name) {
  if (const auto file = find_executable(name)) {
    return std::filesystem::absolute(*file);
  }
  for (const Path& folder : toolkit_folders()) {
    if (const auto file = find_executable(folder / name)) {
      return std::filesystem::absolute(*file);
    }
  }
  throw InputError(fmt::format(
      "{} is needed to read the program's device code, but is neither on the PATH nor in a CUDA "
      "toolkit; set CUDA_HOME, or install it: micromamba install -c conda-forge cuda-{}",
      name, name == "ptxas" ? "nvcc-tools" : name));
}

Path run_tool(const std::string& name, std::vector<std::string> arguments, const Path& folder) {
  arguments.insert(arguments.begin(), find_tool(name));
  Path output = folder / (name + ".out");
  const Path errors = folder / (name + ".err");
  ChildProcess tool({.file = arguments.front(),
                     .words = arguments,
                     .folder = folder,
                     .environment = {"LD_PRELOAD"},
                     .streams = ChildProcess::ToFiles{output, errors}});
  // In a program that ignores SIGCHLD there is no status, and the output must speak for itself.
  if (!tool.wait().is_success()) {
    const std::string complaint = read_text(errors, 1_GiB);
    throw InputError(fmt::format("{} failed: {}", name, split(trim(complaint), '\n').front()));
  }
  return output;
}

}  // namespace weft::cuda::launcher
