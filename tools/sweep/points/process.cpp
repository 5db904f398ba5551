#include "tools/sweep/points/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "sim/core/error.h"
#include "sim/core/text.h"
#include "sim/os/child_process.h"
#include "sim/os/environment.h"

namespace weft::sweep {
namespace {

LimitError cannot_start(const Path& file, int error_number) {
  return LimitError(fmt::format("cannot start {}: {}", file.string(), std::strerror(error_number)));
}

/// Brings a child's output to whoever wants it.
class OutputPipe {
 public:
  explicit OutputPipe(const Path& writer) {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw cannot_start(writer, errno);
    }
  }
  ~OutputPipe() {
    for (const int end : ends_) {
      ::close(end);
    }
  }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;

  [[nodiscard]] int writing_end() const { return ends_[1]; }
  void close_writing_end() { ::close(std::exchange(ends_[1], -1)); }

  /// Passes on one piece of output, and says whether there was any.
  bool relay(const ProcessSpec& spec, int milliseconds) {
    int& reading_end = ends_[0];
    pollfd wanted{reading_end, POLLIN, 0};
    if (::poll(&wanted, 1, reading_end < 0 ? std::min(milliseconds, 2) : milliseconds) <= 0) {
      return false;
    }
    std::array<char, 1U << 16> piece{};
    const ssize_t got = ::read(reading_end, piece.data(), piece.size());
    if (got == 0) {
      ::close(std::exchange(reading_end, -1));
    } else if (got > 0) {
      spec.on_output({piece.data(), static_cast<std::size_t>(got)});
    }
    return got > 0;
  }

 private:
  std::array<int, 2> ends_{-1, -1};
};

/// Gives it three seconds to remove its temporary files.
void ask_to_end(const ChildProcess& child, int signal) {
  ::kill(child.id(), signal);
  for (unsigned hundredths = 0; hundredths < 300 && !child.poll(); ++hundredths) {
    ::poll(nullptr, 0, 10);
  }
}

ProcessEnd supervise(const ChildProcess& child, OutputPipe& output, const ProcessSpec& spec) {
  constexpr int kPatienceInMilliseconds = 50;
  while (true) {
    output.relay(spec, kPatienceInMilliseconds);
    if (const auto end = child.poll()) {
      while (output.relay(spec, 0)) {
      }
      return {end->is_by_signal ? ProcessEnd::Kind::Signalled : ProcessEnd::Kind::Exited,
              end->number};
    }
    if (spec.should_stop()) {
      ask_to_end(child, spec.stop_signal);
      return {ProcessEnd::Kind::Stopped, 0};
    }
  }
}

}  // namespace

ProcessEnd run_process(const ProcessSpec& spec) {
  std::vector<std::string> words = spec.words;
  const Path file =
      std::filesystem::absolute(find_executable(words.front()).value_or(words.front()));
  words.front() = file;
  OutputPipe output(file);
  try {
    const ChildProcess child({.file = file,
                              .words = words,
                              .folder = spec.folder,
                              .environment = spec.environment,
                              .streams = ChildProcess::ToDescriptor{output.writing_end()},
                              .leads_group = true});
    output.close_writing_end();
    return supervise(child, output, spec);
  } catch (const CannotRun& failure) {
    if (failure.cause() == CannotRun::Cause::NoProcess) {
      throw cannot_start(file, failure.error_number());
    }
    constexpr int kShellsStatus = 127;
    spec.on_output(fmt::format("cannot run {}\n", file.string()));
    return {ProcessEnd::Kind::Exited, kShellsStatus};
  }
}

std::string_view last_line_of(std::string_view output) { return split(trim(output), '\n').back(); }

}  // namespace weft::sweep
