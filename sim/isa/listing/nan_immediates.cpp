#include "sim/isa/listing/nan_immediates.h"

#include <fmt/format.h>

#include "sim/core/text.h"

namespace weft::isa {

std::string with_exact_nans(std::string_view text, std::uint32_t immediate) {
  const auto pieces = words(text);
  const std::size_t opcode = text.starts_with('@') ? 1 : 0;
  // Such an instruction has two numbers in its immediate, and prints the upper one first.
  const bool has_halves = pieces.size() > opcode && pieces[opcode].starts_with('H');
  unsigned numbers = 0;
  std::string exact;
  for (const std::string_view piece : pieces) {
    exact += exact.empty() || piece == "," ? "" : " ";
    const std::string_view bare = piece.substr(piece.find_first_of("+-") == 0 ? 1 : 0);
    if (bare == "QNAN" || bare == "SNAN") {
      const std::uint32_t half = numbers == 0 ? immediate >> 16 : immediate & 0xffff;
      exact += fmt::format("{:#x}", has_halves ? half : immediate);
    } else {
      exact += piece;
    }
    numbers += bare.ends_with("NAN") && bare.size() == 4 ? 1U : 0U;
    numbers += bare == "INF" || bare.find_first_of("0123456789") == 0 ? 1U : 0U;
  }
  return exact;
}

}  // namespace weft::isa
