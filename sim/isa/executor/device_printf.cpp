#include "sim/isa/executor/device_printf.h"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "sim/core/units.h"

namespace weft::isa {
namespace {

template <class Value>
std::string printed_by_host(const std::string& conversion, Value value) {
  // A GPU's whole buffer is no larger, unless the program asks.
  constexpr int kLongest = 1 << 20;
  const int length = std::clamp(std::snprintf(nullptr, 0, conversion.c_str(), value), 0, kLongest);
  std::string text(static_cast<std::size_t>(length), ' ');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

class Printer {
 public:
  explicit Printer(const PrintSources& sources) : sources_(sources) {}

  [[nodiscard]] unsigned arguments() const { return arguments_; }

  /// `layout` is the flags, width and precision.
  std::string convert(std::string_view layout, std::string_view size, char kind) {
    std::string conversion = "%";
    for (const char c : layout) {
      if (c != '*') {
        conversion += c;
      } else if (const auto given = static_cast<int>(next(4));
                 given < 0 && conversion.ends_with('.')) {
        conversion.pop_back();
      } else {
        conversion += std::to_string(given);
      }
    }
    if (kind == 's') {
      const std::uint64_t address = next(8);
      return printed_by_host(conversion + kind,
                             (address == 0 ? "(null)" : sources_.string(address)).c_str());
    }
    if (kind == 'p') {
      return printed_by_host(conversion + kind, std::bit_cast<void*>(next(8)));
    }
    if (std::string_view("aAeEfFgG").find(kind) != std::string_view::npos) {
      return printed_by_host(conversion + kind, std::bit_cast<double>(next(8)));
    }
    if (kind == 'c' || size.empty() || size.front() == 'h') {
      return printed_by_host(conversion + std::string(kind == 'c' ? "" : size) + kind,
                             static_cast<int>(next(4)));
    }
    return printed_by_host(conversion + 'j' + kind, std::uintmax_t{next(8)});
  }

 private:
  std::uint64_t next(unsigned bytes) {
    ++arguments_;
    end_ = round_up(end_, bytes) + bytes;
    return sources_.argument(end_ - bytes, bytes);
  }

  const PrintSources& sources_;
  unsigned end_ = 0;
  unsigned arguments_ = 0;
};

/// Removes the longest prefix that consists of these characters, and returns it.
std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

/// Flags, a width and a precision, in that order.
std::string_view take_print_layout(std::string_view& text) {
  const std::string_view whole = text;
  const auto take_number = [&] {
    text.starts_with('*') ? text.remove_prefix(1) : static_cast<void>(take_run(text, "0123456789"));
  };
  take_run(text, "-+ #0");
  take_number();
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    take_number();
  }
  return whole.substr(0, whole.size() - text.size());
}

}  // namespace

Printed print_formatted(std::string_view format, const PrintSources& sources) {
  Printer printer(sources);
  std::string text;
  for (std::size_t at = 0; (at = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, at);
    format.remove_prefix(at + 1);
    std::string_view rest = format;
    const std::string_view layout = take_print_layout(rest);
    const std::string_view size = take_run(rest, "hlzjt");
    if (size.size() <= 2 && rest.find_first_of("cdiouxXaAeEfFgGsp") == 0) {
      text += printer.convert(layout, size, rest.front());
      format = rest.substr(1);
    } else {
      text += '%';
      format.remove_prefix(format.starts_with('%') ? 1 : 0);
    }
  }
  return {text + std::string(format), printer.arguments()};
}

}  // namespace weft::isa
