// What the R1CS host program passes to its kernels. Both compilers read this file.
#pragma once

#include "workloads/field/arguments.h"

namespace weft::r1cs {

constexpr unsigned kThreads = 128;
/// A constraint's rows of A, B and C follow each other, as they do in circom's files.
constexpr unsigned kRowsPerConstraint = 3;

/// One entry of a sparse row.
struct alignas(8) Term {
  std::uint32_t wire;
  std::uint32_t coefficient;  ///< An index, since a circuit has few distinct ones.
};

struct EvaluateArguments {
  std::uint64_t row_starts;    ///< Each row's first term, and then the end of the last row.
  std::uint64_t terms;         ///< Those from `first_term` on.
  std::uint64_t coefficients;  ///< In Montgomery form.
  std::uint64_t witness;       ///< In ordinary form, and so are the products.
  std::uint64_t products;
  std::uint32_t rows;
  std::uint32_t first_term;
  field::Modulus modulus;
};

struct CheckArguments {
  std::uint64_t products;
  std::uint64_t holds;  ///< Gets a byte for each constraint: 1 if it holds, else 0.
  std::uint32_t constraints;
  field::Modulus modulus;
};

}  // namespace weft::r1cs
