#include "tools/cuda/launcher/toolkit.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "sim/core/error.h"
#include "sim/core/text.h"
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

/// Returns 0 or an error number.
int spawn(pid_t& child, std::vector<std::string> words, const Path& output, const Path& errors) {
  constexpr int kCreate = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addchdir_np(&actions, output.parent_path().c_str());
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), kCreate, 0600);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), kCreate, 0600);
  std::vector<std::string> environment = environment_without({"LD_PRELOAD"});
  const int error = ::posix_spawn(&child, words.front().c_str(), &actions, nullptr,
                                  c_strings(words).data(), c_strings(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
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
  pid_t child = 0;
  if (const int error = spawn(child, arguments, output, errors); error != 0) {
    throw InputError(fmt::format("cannot run {}: {}", arguments.front(), std::strerror(error)));
  }
  // In a program that ignores SIGCHLD there is no status, and the output must speak for itself.
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) {
    const std::string complaint = read_text(errors, 1_GiB);
    throw InputError(fmt::format("{} failed: {}", name, split(trim(complaint), '\n').front()));
  }
  return output;
}

}  // namespace weft::cuda::launcher
