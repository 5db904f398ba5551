// Reading and writing files, with errors that name the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/units.h"

namespace weft {

using Path = std::filesystem::path;

/// A regular file, open for reading at any offset.
class InputFile {
 public:
  explicit InputFile(Path path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] Bytes size() const { return size_; }
  /// Fills all of `buffer`, or throws.
  void read(std::uint64_t offset, std::span<std::byte> buffer) const;

 private:
  Path path_;
  int descriptor_;
  Bytes size_;
};

std::vector<std::byte> read_bytes(const Path& path);

/// A whole text file, without its byte-order mark. A file larger than `limit` is refused unread.
std::string read_text(const Path& path, Bytes limit);

/// A file that appears whole or not at all.
///
/// It is written under a temporary name and takes its place at `commit`. Opening it early shows
/// that it can be written before any time is spent on its contents. Pipes, devices and inherited
/// descriptors, which cannot be replaced, are written directly. A FileGuard keeps it off inputs.
class OutputFile {
 public:
  explicit OutputFile(Path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span{text})); }
  void commit();

  [[nodiscard]] std::uint64_t written() const { return written_; }

 private:
  [[noreturn]] void fail() const;

  Path path_;
  Path target_;     ///< `path_` with symbolic links followed.
  Path temporary_;  ///< Empty when writing directly, and once committed.
  int descriptor_ = -1;
  std::uint64_t written_ = 0;
};

/// The folder that holds `configs` and `workloads`: WEFTSIM_DATA if that is set, else the first of
/// an installed copy's `share/weftsim` and the source tree that it was built from.
Path data_directory();

/// The folder that holds libweftsim.so.
Path library_directory();

/// The folder that holds the running program.
Path program_directory();

}  // namespace weft
