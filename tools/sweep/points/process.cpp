#include "tools/sweep/points/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/environment.h"

namespace weft::sweep {
namespace {

std::vector<std::string> changed_environment(const std::vector<std::string>& changes) {
  std::vector<std::string> names(changes.size());
  std::ranges::transform(changes, names.begin(), [](const std::string& change) {
    return change.substr(0, change.find('='));
  });
  std::vector<std::string> entries = environment_without(names);
  std::ranges::copy_if(changes, std::back_inserter(entries), [](const std::string& change) {
    return change.find('=') != std::string::npos;
  });
  return entries;
}

/// A process that leads a group of its own, and the pipe that it writes to.
class Child {
 public:
  explicit Child(const ProcessSpec& spec) {
    std::vector<std::string> words = spec.words;
    words.front() =
        std::filesystem::absolute(find_executable(words.front()).value_or(words.front()));
    const std::vector<char*> pointers = c_strings(words);
    std::vector<std::string> environment = changed_environment(spec.environment);
    const std::vector<char*> variables = c_strings(environment);
    const std::string complaint = fmt::format("cannot run {}\n", words.front());
    const pid_t parent = ::getpid();
    std::array ends{-1, -1};
    id_ = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
    if (id_ == 0) {
      become(pointers.data(), variables.data(), spec.folder.c_str(), parent, ends[1], complaint);
    }
    const int reason = errno;
    ::close(ends[1]);
    pipe_ = ends[0];
    if (id_ < 0) {
      ::close(pipe_);
      throw LimitError(fmt::format("cannot start {}: {}", words.front(), std::strerror(reason)));
    }
    ::setpgid(id_, id_);  // The child does too: either may come first.
  }

  ~Child() {
    ::kill(-id_, SIGKILL);
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
    ::close(pipe_);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Passes on one piece of output, and says whether there was any.
  bool relay(const ProcessSpec& spec, int milliseconds) {
    pollfd wanted{pipe_, POLLIN, 0};
    if (::poll(&wanted, 1, pipe_ < 0 ? std::min(milliseconds, 2) : milliseconds) <= 0) {
      return false;
    }
    std::array<char, 1U << 16> piece{};
    const ssize_t got = ::read(pipe_, piece.data(), piece.size());
    if (got == 0) {
      ::close(std::exchange(pipe_, -1));
    } else if (got > 0) {
      spec.on_output({piece.data(), static_cast<std::size_t>(got)});
    }
    return got > 0;
  }

  /// Leaves it unreaped, so that its group's number stays its own until that has been killed.
  [[nodiscard]] std::optional<ProcessEnd> end() const {
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw LimitError(fmt::format("cannot wait for a process: {}", std::strerror(errno)));
    }
    if (info.si_pid == 0) {
      return std::nullopt;
    }
    ::kill(-id_, SIGKILL);
    return ProcessEnd{
        info.si_code == CLD_EXITED ? ProcessEnd::Kind::Exited : ProcessEnd::Kind::Signalled,
        info.si_status};
  }

  /// Gives it three seconds to remove its temporary files.
  void ask_to_end(int signal) const {
    ::kill(id_, signal);
    for (unsigned hundredths = 0; hundredths < 300 && !end(); ++hundredths) {
      ::poll(nullptr, 0, 10);
    }
  }

 private:
  /// Other threads may hold locks at a fork, so this allocates nothing.
  [[noreturn]] static void become(char* const* words, char* const* variables, const char* folder,
                                  pid_t parent, int output, std::string_view complaint) {
    constexpr int kCannotRun = 127;
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(output, STDERR_FILENO);
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (::getppid() == parent && ::chdir(folder) == 0) {
      ::execve(words[0], words, variables);
    }
    [[maybe_unused]] const ssize_t put = ::write(output, complaint.data(), complaint.size());
    ::_exit(kCannotRun);
  }

  pid_t id_ = -1;
  int pipe_ = -1;
};

}  // namespace

ProcessEnd run_process(const ProcessSpec& spec) {
  constexpr int kPatienceInMilliseconds = 50;
  Child child(spec);
  while (true) {
    child.relay(spec, kPatienceInMilliseconds);
    if (const auto end = child.end()) {
      while (child.relay(spec, 0)) {
      }
      return *end;
    }
    if (spec.should_stop()) {
      child.ask_to_end(spec.stop_signal);
      return {ProcessEnd::Kind::Stopped, 0};
    }
  }
}

std::string_view last_line_of(std::string_view output) { return split(trim(output), '\n').back(); }

}  // namespace weft::sweep
