#pragma once

#include <functional>

#include "sim/core/files.h"

namespace weft::sweep {

/// A lock that the system takes back when its holder dies, however that happens.
class FileLock {
 public:
  /// Makes the file if there is none. Throws InputError.
  explicit FileLock(const Path& file);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// Waits until it has the lock, or is to give up. A file system without locks grants every one.
  [[nodiscard]] bool acquire(const std::function<bool()>& should_give_up) const;

 private:
  int descriptor_;
};

}  // namespace weft::sweep
