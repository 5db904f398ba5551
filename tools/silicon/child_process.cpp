#include "tools/silicon/child_process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <iostream>

namespace weft::silicon {

ExitStatus in_child_process(const std::function<void()>& work) {
  std::cout.flush();
  const pid_t child = ::fork();
  if (child == 0) {
    try {
      work();
      ::_exit(0);
    } catch (const std::exception& error) {
      std::cerr << "weftsim-silicon: " << error.what() << '\n';
      const auto* known = dynamic_cast<const Error*>(&error);
      ::_exit(static_cast<int>(known != nullptr ? known->status() : ExitStatus::BadInput));
    }
  }
  int status = 0;
  if (child < 0 || ::waitpid(child, &status, 0) != child) {
    throw LimitError("cannot start a process");
  }
  return WIFEXITED(status) ? static_cast<ExitStatus>(WEXITSTATUS(status))
                           : ExitStatus::LimitReached;
}

std::string nvdisasm(std::vector<std::string> arguments, const Path& scratch) {
  arguments.insert(arguments.begin(), "nvdisasm");
  const ExitStatus status = in_child_process([&] {
    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(),
                           [](std::string& text) { return text.data(); });
    if (std::freopen(scratch.c_str(), "w", stdout) != nullptr) {
      ::execvp(pointers.front(), pointers.data());
    }
    throw InputError("cannot run nvdisasm; put the CUDA toolkit's programs on the PATH");
  });
  if (status != ExitStatus::Success) {
    throw InputError("could not disassemble " + arguments.back());
  }
  return read_text(scratch, 256_MiB);
}

}  // namespace weft::silicon
