#include "sim/report/html/markup.h"

#include <algorithm>

#include "sim/report/json.h"

namespace weft::html {
namespace {

/// One byte that is not UTF-8 would make a whole SVG file unreadable.
std::string as_utf8(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
  return is_ascii ? std::string(text) : Json::parse(json_text(text)).get<std::string>();
}

}  // namespace

Markup::Markup(std::string_view text) {
  for (const char c : as_utf8(text)) {
    if (std::string_view("&<>\"'").find(c) != std::string_view::npos) {
      code_ += fmt::format("&#{};", static_cast<int>(c));
    } else {
      code_ += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
}

Markup Markup::trusted(std::string code) {
  Markup made;
  made.code_ = std::move(code);
  return made;
}

}  // namespace weft::html
