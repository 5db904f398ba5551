#pragma once

#include <string>
#include <string_view>

namespace weft {

/// A field in quotes, and never something that a spreadsheet would run as a formula.
std::string csv_text(std::string_view text);

}  // namespace weft
