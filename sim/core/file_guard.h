// Keeps a command's outputs off its inputs, and off each other.
#pragma once

#include <string>

#include "sim/core/files.h"

namespace weft {

/// While one lives, no OutputFile may replace what an InputFile has opened, under any name, and
/// no InputFile may open what is claimed for an output. So a command needs no list of its inputs.
///
/// The functions below throw InputError at a clash, and do nothing without a guard. `owner` and
/// `role` are for its message, such as "--json". Devices, like /dev/null, never clash.
class FileGuard {
 public:
  FileGuard();
  ~FileGuard();
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;
};

/// For a file that this process reads. InputFile calls it.
void guard_input(const Path& path);
/// For a file that another program may read or write. It need not exist.
void guard_file(const std::string& role, const Path& path);
/// For a file that is about to be written. OutputFile calls it.
void check_output(const Path& path);

/// Says early what will be written, so that a clash costs no time. A claim of `-` also keeps all
/// else off standard output.
void claim_output(const std::string& owner, const Path& path);
/// The same for all files in a folder whose names fit a shell pattern.
void claim_outputs(const std::string& owner, const Path& folder, const std::string& pattern);
/// The same for a file, or a folder with all that it holds, which the owner will also read back.
void claim_workspace(const std::string& owner, const Path& path);

}  // namespace weft
