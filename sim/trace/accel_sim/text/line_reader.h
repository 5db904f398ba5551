#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "sim/core/error.h"
#include "sim/trace/accel_sim/text/differences.h"
#include "sim/trace/accel_sim/text/text_source.h"

namespace weft::accel_sim {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// A bulk copy's line may list an address for each byte of shared memory.
constexpr std::size_t kLongestLine = (8_MiB).count();

constexpr std::string_view without_blanks(std::string_view line) {
  while (!line.empty() && is_blank(line.back())) {
    line.remove_suffix(1);
  }
  while (!line.empty() && is_blank(line.front())) {
    line.remove_prefix(1);
  }
  return line;
}

/// The lines of a text file of any length, which may be compressed. All text that it gives
/// out has kTextMargin around it.
class LineReader {
 public:
  /// Throws InputError.
  explicit LineReader(Path path);

  /// The next line that is not blank, trimmed, or an empty one at the end of the file. It is valid
  /// until the next call. Throws InputError, which lacks the place.
  std::string_view next() {
    while (true) {
      const std::size_t end = unread_.substr(0, kLongestLine).find('\n');
      if (end == std::string_view::npos) {
        if (!complete_line()) {
          return {};
        }
        continue;
      }
      whole_line_ = unread_.substr(0, end + 1);
      skip(end + 1, 1);
      if (const std::string_view line = without_blanks(whole_line_.substr(0, end)); !line.empty()) {
        return line;
      }
    }
  }

  /// The line that `next` has just given, with its blanks and its end.
  [[nodiscard]] std::string_view whole_line() const { return whole_line_; }

  /// The unread text, of which there is at least so much unless the file ends first. It is valid
  /// until the next call. Throws InputError, which lacks the place.
  std::string_view ahead(std::size_t least) {
    if (unread_.size() < least) {
      gather(least);
    }
    return unread_;
  }

  /// Passes over whole lines of that text.
  void skip(std::size_t bytes, std::uint64_t lines) {
    unread_.remove_prefix(bytes);
    line_ += lines;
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
  [[nodiscard]] InputError located(const InputError& error) const;
  /// Adds to a line that has no end yet. Returns false if no text is left.
  bool complete_line();
  void make_room(std::size_t least);
  void gather(std::size_t least);
  /// Adds to the unread text, unless the file has ended.
  bool refill();

  InputFile file_;
  std::unique_ptr<TextSource> source_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::string_view whole_line_;
  std::uint64_t line_ = 0;
};

}  // namespace weft::accel_sim
