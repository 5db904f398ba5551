#pragma once

#include <memory>

#include "sim/core/files.h"

namespace weft::accel_sim {

constexpr std::string_view kXzMagic{
    "\xfd"
    "7zXZ"};

/// A file's text, however it is stored.
class TextSource {
 public:
  virtual ~TextSource() = default;

  /// Returns how many bytes it got, which is zero only at the end. `room` must not be empty.
  /// Throws InputError, which lacks the file's name.
  virtual std::size_t read(std::span<char> room) = 0;
};

/// The file may be plain, compressed with xz, or a .tracez. It must outlive the result.
/// Throws InputError.
std::unique_ptr<TextSource> text_of(const InputFile& file);

/// The first bytes of a file, or all of a short one.
std::string start_of(const InputFile& file);

}  // namespace weft::accel_sim
