#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "sim/os/mapped_pages.h"
#include "tools/cli/cli.h"

namespace {

extern "C" void on_signal(int signal) {
  weft::cli::request_stop();
  static_cast<void>(std::signal(signal, SIG_DFL));  // A second one ends the program at once.
}

extern "C" void on_broken_pipe(int /*signal*/) {}

/// Otherwise an output file would get a closed stream's number, and with it the summary.
void plug_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", O_RDONLY);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  weft::prefer_huge_heap();
  plug_closed_streams();
  for (const int signal : {SIGINT, SIGTERM}) {
    static_cast<void>(std::signal(signal, on_signal));
  }
  // A file-size limit is then an ordinary write error, after which partial files are removed.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // So is a pipe without a reader. Unlike SIG_IGN, a handler is not passed on to other programs.
  struct sigaction broken_pipe {};
  broken_pipe.sa_handler = on_broken_pipe;
  ::sigaction(SIGPIPE, &broken_pipe, nullptr);
  ::setenv("SC_COPYRIGHT_MESSAGE", "DISABLE", 0);
  return weft::cli::run_program({argv + 1, argv + argc},
                                {std::cout, std::cerr, ::isatty(STDERR_FILENO) != 0, true});
}
