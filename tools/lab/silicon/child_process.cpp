#include "tools/lab/silicon/child_process.h"

#include <sys/wait.h>
#include <unistd.h>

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

}  // namespace weft::silicon
