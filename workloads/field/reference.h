// BN254's two prime fields on the host, in Boost.Multiprecision, independent of the kernels.
#pragma once

#include <string>
#include <vector>

#include "workloads/field/arguments.h"

namespace weft::field {

enum class Field {
  Fr,  ///< The scalar field, in which circuits are written.
  Fq,  ///< The base field, of the curve's coordinates.
};

enum class Operation { Add, Subtract, Multiply };

const Modulus& modulus_of(Field field);
bool is_reduced(const Element& value, Field field);

/// Values at which carries, borrows and reductions go wrong: 0, 1, p - 1, runs of ones and so on.
std::vector<Element> edge_values(Field field);

/// The right result. Multiplication is Montgomery's: a * b / 2^256.
Element reference_result(Operation operation, const Element& a, const Element& b, Field field);

std::string to_hex(const Element& value);

}  // namespace weft::field
