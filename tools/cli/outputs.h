#pragma once

#include <map>
#include <string>

#include "sim/core/files.h"
#include "tools/cli/command.h"

namespace weft::cli {

/// The files that a command's options name. All are opened before the work starts, so that a bad
/// path costs no time, and none appears before `commit`.
class Outputs {
 public:
  Outputs(const Arguments& arguments, const std::vector<std::string>& options);

  /// Claims an option's file, which is opened later or by something else. Throws InputError if it
  /// is an input, another output, a program or a library.
  static void reserve(const std::string& option, const Path& path);
  void open(const std::string& owner, const Path& path);

  /// Writes what `make` returns to the owner's file. If there is none, `make` is not called.
  template <class Make>
  void write(const std::string& owner, Make make) {
    if (OutputFile* file = file_of(owner)) {
      file->write(make());
    }
  }
  /// Null if the owner has none.
  OutputFile* file_of(const std::string& owner) {
    const auto found = files_.find(owner);
    return found == files_.end() ? nullptr : &found->second;
  }
  /// Removes a file that is not to appear after all.
  void drop(const std::string& owner) { files_.erase(owner); }
  void commit();

 private:
  std::map<std::string, OutputFile> files_;
};

}  // namespace weft::cli
