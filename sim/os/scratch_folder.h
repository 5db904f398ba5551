#pragma once

#include "sim/core/files.h"

namespace weft {

/// A new private folder, which is removed with all that it holds.
class ScratchFolder {
 public:
  /// Under TMPDIR, with no space or colon in its path. Throws InputError.
  ScratchFolder();
  /// Hidden in `parent`, for files that will be renamed into that. Throws InputError.
  explicit ScratchFolder(const Path& parent);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace weft
