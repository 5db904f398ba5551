#include "sim/report/csv.h"

#include "sim/core/text.h"

namespace weft {

std::string csv_text(std::string_view text) {
  // Some spreadsheets drop the blanks in front before they look for a formula.
  const bool is_formula = text.find_first_of("\t\r") == 0 || trim(text).find_first_of("=+-@") == 0;
  std::string field = is_formula ? "\"'" : "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

}  // namespace weft
