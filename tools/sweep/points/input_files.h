// Telling whether the files that a point depends on have changed.
#pragma once

#include <map>

#include "sim/core/files.h"

namespace weft::sweep {

/// A file's size and time of writing, or nothing if it is gone. Cheap, but not proof of a change.
std::string stamp_of(const Path& file);

/// Of its contents. Throws InputError.
std::string file_digest(const Path& path);

/// The file itself, or all files under a folder, in order of name. Throws InputError.
std::vector<Path> files_at(const Path& path);

/// The simulator's own code, its plug-ins and its listings.
std::vector<Path> simulator_files();
/// Whether a canonical path is that of the program or of one of its own libraries.
bool is_of_the_simulator(const Path& file);

/// Reads each file once, however many points have it.
class InputDigests {
 public:
  struct Entry {
    std::string stamp;
    std::string digest;
  };

  /// Throws InputError.
  const Entry& of(const Path& file);

 private:
  std::map<Path, Entry> known_;
};

}  // namespace weft::sweep
