// HTML and SVG in which users' text cannot become markup.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace weft::html {

/// Text that is safe in an element or in a quoted attribute. Any string converts to it, escaped.
class Markup {
 public:
  Markup() = default;
  // NOLINTBEGIN(google-explicit-constructor): escaping is what must happen by default.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view{text}) {}
  Markup(const char* text) : Markup(std::string_view{text}) {}
  // NOLINTEND(google-explicit-constructor)

  /// For the program's own markup, which is taken as it stands.
  static Markup trusted(std::string code);

  [[nodiscard]] const std::string& code() const { return code_; }

  Markup& operator+=(const Markup& more) {
    code_ += more.code_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return first += second; }

 private:
  std::string code_;
};

/// Fills a literal pattern as fmt does, escaping every argument that is not a number or Markup.
template <class... Arguments>
Markup markup(const char* pattern, const Arguments&... arguments) {
  [[maybe_unused]] const auto safe = []<class T>(const T& argument) {
    if constexpr (std::is_arithmetic_v<T>) {
      return argument;
    } else {
      return std::string(Markup(argument).code());
    }
  };
  return Markup::trusted(fmt::format(fmt::runtime(pattern), safe(arguments)...));
}

}  // namespace weft::html
