#include "sim/core/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "sim/core/destination.h"
#include "sim/core/error.h"
#include "sim/core/file_guard.h"
#include "sim/core/value_text.h"

namespace weft {
namespace {

InputError cannot_read(const Path& path, std::string_view reason) {
  return InputError(fmt::format("cannot read {}: {}", path.string(), reason));
}

int open_input(const Path& path) {
  guard_input(path);
  // Non-blocking, so that a pipe without a writer is refused instead of waited for.
  return ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/// It shares the original's position, so what was written there before is kept.
int writable_copy_of(int descriptor) {
  const bool is_read_only = (::fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
  return ::fcntl(is_read_only ? -1 : descriptor, F_DUPFD_CLOEXEC, 0);
}

}  // namespace

InputFile::InputFile(Path path) : path_(std::move(path)), descriptor_(open_input(path_)) {
  if (descriptor_ < 0) {
    throw cannot_read(path_, std::strerror(errno));
  }
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    throw cannot_read(path_, S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file");
  }
  size_ = Bytes{static_cast<std::uint64_t>(status.st_size)};
}

InputFile::~InputFile() { ::close(descriptor_); }

void InputFile::read(std::uint64_t offset, std::span<std::byte> buffer) const {
  while (!buffer.empty()) {
    const auto got = ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
    if (got <= 0) {
      throw cannot_read(path_, got == 0 ? "it ends too early" : std::strerror(errno));
    }
    offset += static_cast<std::size_t>(got);
    buffer = buffer.subspan(static_cast<std::size_t>(got));
  }
}

std::vector<std::byte> read_bytes(const Path& path) {
  const InputFile file(path);
  std::vector<std::byte> bytes(file.size().count());
  file.read(0, bytes);
  return bytes;
}

std::string read_text(const Path& path, Bytes limit) {
  const InputFile file(path);
  if (file.size() > limit) {
    throw cannot_read(path, fmt::format("it has {}, and the limit for such a file is {}",
                                        brief(file.size()), brief(limit)));
  }
  std::string text(file.size().count(), '\0');
  file.read(0, std::as_writable_bytes(std::span{text}));
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) {
    text.erase(0, kByteOrderMark.size());
  }
  return text;
}

OutputFile::OutputFile(Path path) : path_(std::move(path)) {
  check_output(path_);
  const Destination destination = destination_of(path_);
  struct stat status {};
  const bool exists = ::stat(path_.c_str(), &status) == 0;
  const bool can_be_replaced = exists ? S_ISREG(status.st_mode) : errno == ENOENT;
  if (destination.descriptor) {
    descriptor_ = writable_copy_of(*destination.descriptor);
  } else if (!path_.has_filename() || !can_be_replaced) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    static std::atomic<unsigned> serial = 0;
    target_ = destination.file;
    temporary_ = target_.parent_path() / fmt::format(".weftsim-{}-{}.part", ::getpid(), serial++);
    const mode_t mode = exists ? status.st_mode & 0777 : 0666;
    descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    fail();
  }
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void OutputFile::write(std::span<const std::byte> bytes) {
  written_ += bytes.size();
  while (!bytes.empty()) {
    const auto put = ::write(descriptor_, bytes.data(), bytes.size());
    if (put < 0) {
      fail();
    }
    bytes = bytes.subspan(static_cast<std::size_t>(put));
  }
}

void OutputFile::commit() {
  if (temporary_.empty()) {
    return;
  }
  check_output(path_);
  if (::fsync(descriptor_) != 0 || ::rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail();
  }
  temporary_.clear();
}

void OutputFile::fail() const {
  const std::string reason = std::strerror(errno);
  throw InputError(fmt::format("cannot write {}: {}", path_.string(), reason));
}

Path program_directory() {
  std::error_code unreadable;
  return std::filesystem::read_symlink("/proc/self/exe", unreadable).parent_path();
}

Path library_directory() {
  static const Path kFolder = [] {
    static const char kInThisLibrary = 0;
    Dl_info library{};
    std::error_code unreadable;
    return ::dladdr(&kInThisLibrary, &library) != 0
               ? std::filesystem::canonical(library.dli_fname, unreadable).parent_path()
               : Path{};
  }();
  return kFolder;
}

Path data_directory() {
  if (const char* chosen = std::getenv("WEFTSIM_DATA")) {
    return chosen;
  }
  // From the library, since the program may be anyone's: PREFIX/lib/weftsim, or a build's lib.
  const Path installed = library_directory().parent_path().parent_path() / "share" / "weftsim";
  return std::filesystem::exists(installed / "configs") ? installed : Path{WEFT_SOURCE_DIR};
}

}  // namespace weft
