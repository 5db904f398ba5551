// A rank-1 constraint system: its three sparse matrices times the witness, and the check.
#include "workloads/field/arithmetic.cuh"
#include "workloads/field/pieces.cuh"
#include "workloads/r1cs/arguments.h"

namespace weft::r1cs {

using field::array_at;
using field::Element;
using field::FrLimbs;
using field::load_element;

/// One row a thread.
extern "C" __global__ void r1cs_evaluate(const EvaluateArguments arguments) {
  const unsigned row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= arguments.rows) {
    return;
  }
  const unsigned* starts = array_at<unsigned>(arguments.row_starts) + row;
  const unsigned end = starts[1] - arguments.first_term;
  Element sum{};
#pragma unroll 1
  for (unsigned index = starts[0] - arguments.first_term; index != end; ++index) {
    const Term term = array_at<Term>(arguments.terms)[index];
    const Element product = field::multiply<FrLimbs>(
        load_element(arguments.witness, term.wire),
        load_element(arguments.coefficients, term.coefficient), arguments.modulus);
    sum = field::add(sum, product, arguments.modulus);
  }
  field::store_element(arguments.products, row, sum);
}

/// One constraint a thread. Both sides of a * b = c * 1 come out divided by 2^256.
extern "C" __global__ void r1cs_check(const CheckArguments arguments) {
  const unsigned constraint = blockIdx.x * kThreads + threadIdx.x;
  if (constraint >= arguments.constraints) {
    return;
  }
  const auto product = [&](unsigned matrix) {
    return load_element(arguments.products, constraint * kRowsPerConstraint + matrix);
  };
  const Element left = field::multiply<FrLimbs>(product(0), product(1), arguments.modulus);
  const Element right = field::multiply<FrLimbs>(product(2), Element{1}, arguments.modulus);
  unsigned differences = 0;
#pragma unroll
  for (unsigned limb = 0; limb < field::kLimbs; ++limb) {
    differences |= left[limb] ^ right[limb];
  }
  array_at<unsigned char>(arguments.holds)[constraint] = differences == 0 ? 1 : 0;
}

}  // namespace weft::r1cs
