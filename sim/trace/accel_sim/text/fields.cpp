#include "sim/trace/accel_sim/text/fields.h"

#include <fmt/format.h>

#include "sim/core/text.h"

namespace weft::accel_sim {

std::string_view Fields::word(std::string_view what) {
  const std::string_view found{rest_.begin(), std::ranges::find_if(rest_, is_blank)};
  if (found.empty()) {
    refuse(what);
  }
  take(found.size());
  return found;
}

void Fields::refuse(std::string_view what) const {
  throw InputError(rest_.empty() ? fmt::format("expected {}, but the line ends", what)
                                 : fmt::format("expected {}, not {}", what,
                                               in_quotes(rest_.substr(0, rest_.find(' ')))));
}

std::optional<std::string_view> value_of(std::string_view line, std::string_view key) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos || trim(line.substr(0, equals)) != key) {
    return std::nullopt;
  }
  return trim(line.substr(equals + 1));
}

std::uint64_t sole_address(std::string_view text) {
  Fields fields(text);
  const std::uint64_t value = fields.hex("an address in hex");
  fields.expect_end();
  return value;
}

isa::Dim3 read_point(std::string_view text) {
  const bool is_enclosed = text.starts_with('(') && text.ends_with(')');
  const auto parts = split(is_enclosed ? text.substr(1, text.size() - 2) : text, ',');
  if (parts.size() != 3) {
    throw InputError(fmt::format("expected x,y,z, not {}", in_quotes(text)));
  }
  return {sole_number<unsigned>(parts[0], "a number for x"),
          sole_number<unsigned>(parts[1], "a number for y"),
          sole_number<unsigned>(parts[2], "a number for z")};
}

}  // namespace weft::accel_sim
