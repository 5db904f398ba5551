// circom's circuits and witnesses. Both readers throw InputError, with the file's name.
#pragma once

#include <vector>

#include "sim/core/files.h"
#include "workloads/r1cs/arguments.h"

namespace weft::r1cs {

using field::Element;

/// The matrices A, B and C, as compressed sparse rows.
struct Circuit {
  std::uint32_t wires = 0;
  std::vector<std::uint32_t> row_starts{0};  ///< With the end of the last row.
  std::vector<Term> terms;
  std::vector<Element> coefficients;  ///< In Montgomery form.

  [[nodiscard]] std::size_t rows() const { return row_starts.size() - 1; }
  [[nodiscard]] std::size_t constraints() const { return rows() / kRowsPerConstraint; }
  [[nodiscard]] std::span<const Term> row(std::size_t index) const {
    return std::span{terms}.subspan(row_starts[index], row_starts[index + 1] - row_starts[index]);
  }
};

Circuit read_circuit(const Path& path);
/// Each wire's value, in ordinary form.
std::vector<Element> read_witness(const Path& path);

}  // namespace weft::r1cs
