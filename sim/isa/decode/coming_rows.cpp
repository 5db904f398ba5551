#include "sim/isa/decode/coming_rows.h"

#include <algorithm>

namespace weft::isa {
namespace {

ComingRows rows_from(const Instruction& instruction, const ComingRows& afterwards) {
  ComingRows rows{};
  auto* end = rows.begin();
  const auto add = [&](unsigned row) {
    if (row != kDiscardRow && end != rows.end() && std::find(rows.begin(), end, row) == end) {
      *end++ = static_cast<Row>(row);
    }
  };
  for (const Operand source : instruction.sources) {
    add(source.table == Operand::kRegisters ? source.row : kDiscardRow);
  }
  const Row moved =
      instruction.operation == Operation::Store ? instruction.stored : instruction.result;
  for (unsigned word = 0;
       moved != kDiscardRow && word < std::max(instruction.access_bytes / 4U, 1U); ++word) {
    add(moved + word);
  }
  add(instruction.result_high);
  std::ranges::for_each(afterwards, add);
  return rows;
}

}  // namespace

std::vector<ComingRows> find_coming_rows(const std::vector<Instruction>& code) {
  std::vector<ComingRows> rows(code.size() + 1);
  // Loops mostly go round again, and the second pass knows how they start.
  for (unsigned pass = 0; pass < 2; ++pass) {
    for (std::size_t index = code.size(); index-- > 0;) {
      const Instruction& instruction = code[index];
      const bool loops = instruction.operation == Operation::Branch && instruction.target <= index;
      rows[index] = rows_from(instruction, rows[loops ? instruction.target : index + 1]);
    }
  }
  return rows;
}

}  // namespace weft::isa
