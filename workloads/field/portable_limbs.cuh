// 256-bit integer arithmetic in plain C++, with carries in the upper half of 64-bit sums.
#pragma once

#include "workloads/field/arguments.h"

namespace weft::field {

/// Keeps the contracts of PtxLimbs.
struct PortableLimbs {
  __device__ static void add(Element& a, const Element& b) {
    std::uint64_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      sum = (sum >> 32) + a[i] + b[i];
      a[i] = static_cast<unsigned>(sum);
    }
  }

  __device__ static unsigned subtract(Element& a, const Element& b) {
    std::uint64_t difference = 0;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      difference = std::uint64_t{a[i]} - b[i] - (difference >> 63);
      a[i] = static_cast<unsigned>(difference);
    }
    return static_cast<unsigned>(difference >> 32);
  }

  /// Each row adds a * b[i] and the multiple of the modulus that clears the lowest limb, which it
  /// then drops. The sum stays below a + p, so it needs no ninth limb.
  __device__ static Element product(const Element& a, const Element& b, const Modulus& modulus) {
    Element sum{};
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      std::uint64_t row = std::uint64_t{a[0]} * b[i] + sum[0];
      const unsigned multiple = static_cast<unsigned>(row) * modulus.negated_inverse;
      std::uint64_t reduced =
          std::uint64_t{modulus.value[0]} * multiple + static_cast<unsigned>(row);
#pragma unroll
      for (unsigned j = 1; j < kLimbs; ++j) {
        row = std::uint64_t{a[j]} * b[i] + sum[j] + (row >> 32);
        reduced = std::uint64_t{modulus.value[j]} * multiple + static_cast<unsigned>(row) +
                  (reduced >> 32);
        sum[j - 1] = static_cast<unsigned>(reduced);
      }
      sum[kLimbs - 1] = static_cast<unsigned>((row >> 32) + (reduced >> 32));
    }
    return sum;
  }
};

}  // namespace weft::field
