#include "sim/trace/native/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "sim/core/error.h"

namespace weft::trace {
namespace {

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
}

LimitError spool_failure() {
  const std::string reason = std::strerror(errno);
  return LimitError(
      fmt::format("cannot keep a temporary file in {}: {}; set TMPDIR to another folder",
                  temporary_folder(), reason));
}

}  // namespace

Spool::~Spool() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
}

Spool::Extent Spool::append(std::string_view bytes) {
  if (descriptor_ < 0) {
    std::string name = temporary_folder() + "/weftsim-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ < 0) {
      throw spool_failure();
    }
    ::unlink(name.c_str());
  }
  const Extent extent{size_, size_ + bytes.size()};
  size_ = extent.end;
  while (!bytes.empty()) {
    const auto put = ::write(descriptor_, bytes.data(), bytes.size());
    if (put < 0) {
      throw spool_failure();
    }
    bytes.remove_prefix(static_cast<std::size_t>(put));
  }
  return extent;
}

std::string Spool::read(Extent extent) const {
  std::string bytes(extent.size(), '\0');
  if (::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(extent.begin)) !=
      std::ssize(bytes)) {
    throw spool_failure();
  }
  return bytes;
}

void Spool::release(Extent extent) const noexcept {
  if (extent.size() != 0) {
    ::fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                static_cast<off_t>(extent.begin), static_cast<off_t>(extent.size()));
  }
}

}  // namespace weft::trace
