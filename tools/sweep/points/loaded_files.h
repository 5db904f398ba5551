// What a point turns out to depend on: the programs and libraries that its processes load.
#pragma once

#include <map>

#include "sim/core/files.h"

namespace weft::sweep {

/// As they were when the point ran.
struct LoadedFiles {
  std::string host{};
  std::map<std::string, std::string> digests{};  ///< By path.

  /// Whether any has changed or gone. Those of the operating system count only on the same host,
  /// since the nodes of a cluster may each have their own.
  [[nodiscard]] bool have_changed() const;
};

/// Watches one run of a point.
class LoadLog {
 public:
  /// The log lies in the point's folder for as long as this lives.
  explicit LoadLog(const Path& folder);
  ~LoadLog();
  LoadLog(const LoadLog&) = delete;
  LoadLog& operator=(const LoadLog&) = delete;

  /// The NAME=VALUE entries that make processes write it. Throws InputError.
  ///
  /// glibc then fixes each thread's room for thread-local data before it has seen the program's
  /// libraries. `thread_room` is what it leaves for them.
  [[nodiscard]] std::vector<std::string> environment(Bytes thread_room) const;

  struct Contents {
    LoadedFiles files;
    Path changed_meanwhile{};  ///< One that was written after it was loaded, if there is any.
  };
  /// Files that the point made for itself are left out, and so is the simulator. Those that
  /// `arguments` name as in --data=/a/b are added. Throws InputError.
  [[nodiscard]] Contents read(const std::vector<std::string>& arguments) const;

 private:
  Path folder_;
  Path file_;
};

}  // namespace weft::sweep
