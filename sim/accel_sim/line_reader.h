#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "sim/core/error.h"
#include "sim/core/files.h"

namespace weft::accel_sim {

constexpr std::string_view kXzMagic{
    "\xfd"
    "7zXZ"};

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// The lines of a text file of any length, which may be compressed with xz.
class LineReader {
 public:
  /// Throws InputError.
  explicit LineReader(Path path);
  ~LineReader();
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  /// The next line that is not blank, trimmed, or an empty one at the end of the file. It is valid
  /// until the next call. Throws InputError, which lacks the place.
  std::string_view next() {
    while (true) {
      const auto* end = static_cast<const char*>(std::memchr(unread_.data(), '\n', unread_.size()));
      if (end == nullptr) {
        if (!refill()) {
          return {};
        }
        continue;
      }
      std::string_view line{unread_.data(), end};
      unread_.remove_prefix(line.size() + 1);
      ++line_;
      while (!line.empty() && is_blank(line.back())) {
        line.remove_suffix(1);
      }
      while (!line.empty() && is_blank(line.front())) {
        line.remove_prefix(1);
      }
      if (!line.empty()) {
        return line;
      }
    }
  }

  /// Calls `read`, and puts the file and the current line before the message of its InputError.
  template <class Read>
  auto locating_errors(Read read) {
    try {
      return read();
    } catch (const SettingError&) {
      throw;
    } catch (const InputError& error) {
      throw located(error);
    }
  }

 private:
  class Xz;

  [[nodiscard]] InputError located(const InputError& error) const;
  /// Adds to the unread text, unless the file has ended.
  bool refill();
  /// Returns how many bytes it got, which is zero only at the end.
  std::size_t read_stored(std::span<char> room);

  InputFile file_;
  std::uint64_t offset_ = 0;
  std::unique_ptr<Xz> xz_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::uint64_t line_ = 0;
};

/// The first bytes of a file, or all of a short one.
std::string start_of(const InputFile& file);

}  // namespace weft::accel_sim
