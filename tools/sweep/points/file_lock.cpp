#include "tools/sweep/points/file_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "sim/core/error.h"

namespace weft::sweep {

FileLock::FileLock(const Path& file)
    : descriptor_(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    const std::string reason = std::strerror(errno);
    throw InputError(fmt::format("cannot write {}: {}", file.string(), reason));
  }
}

FileLock::~FileLock() { ::close(descriptor_); }

bool FileLock::acquire(const std::function<bool()>& should_give_up) const {
  while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (should_give_up()) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
  }
  return true;
}

}  // namespace weft::sweep
