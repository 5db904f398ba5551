#include "sim/core/destination.h"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>

namespace weft {
namespace {

/// As many as Linux follows.
constexpr unsigned kMostLinksFollowed = 40;
constexpr int kNoDescriptor = -1;

int standard_output = STDOUT_FILENO;

/// Those that close on exec were opened by this process, so they are not the user's to name.
int inherited_descriptor(const std::string& number) {
  int descriptor = kNoDescriptor;
  std::from_chars(number.data(), number.data() + number.size(), descriptor);
  if (descriptor == STDOUT_FILENO) {
    return standard_output;
  }
  return ::fcntl(descriptor, F_GETFD) == 0 ? descriptor : kNoDescriptor;
}

}  // namespace

Destination destination_of(const Path& name) {
  namespace fs = std::filesystem;
  if (name == kStandardOutputName) {
    return {{}, standard_output};
  }
  std::error_code unreadable;
  Path file = fs::absolute(name, unreadable);
  for (unsigned links = 0; links < kMostLinksFollowed; ++links) {
    const Path folder = fs::weakly_canonical(file.parent_path(), unreadable);
    if (unreadable) {
      break;
    }
    if (folder == fs::canonical("/proc/self/fd", unreadable) && !unreadable) {
      return {{}, inherited_descriptor(file.filename())};
    }
    file = folder / file.filename();
    const Path target = fs::read_symlink(file, unreadable);
    if (unreadable) {
      break;
    }
    file = folder / target;
  }
  return {file};
}

StandardOutputKept::StandardOutputKept() {
  standard_output = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

StandardOutputKept::~StandardOutputKept() {
  ::dup2(standard_output, STDOUT_FILENO);
  ::close(standard_output);
  standard_output = STDOUT_FILENO;
}

}  // namespace weft
