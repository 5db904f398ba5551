#pragma once

#include "sim/core/files.h"

namespace weft::program {

/// A new private folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  /// Throws InputError.
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace weft::program
