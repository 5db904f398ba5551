// MUFU, bit for bit: a table of parabolas for each function, evaluated in fixed point.
#pragma once

#include <cstdint>

namespace weft::isa {

enum class SpecialFunction : std::uint8_t {
  Cosine,  ///< Of an angle in turns, as is the sine.
  Sine,
  PowerOfTwo,
  Logarithm,
  Reciprocal,
  InverseRoot,
  ReciprocalOfDouble,  ///< These two take and give the upper word of a double.
  InverseRootOfDouble,
  Root,
  Tanh,  ///< The only one that is not the hardware's approximation, but the true value, rounded.
};

/// Takes and gives the bits of a single. Subnormals count as zero, except to `Tanh`.
std::uint32_t approximate(SpecialFunction function, std::uint32_t input);

}  // namespace weft::isa
