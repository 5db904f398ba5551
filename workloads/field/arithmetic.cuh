// Modular arithmetic on 256-bit elements. `Limbs` is PtxLimbs, FrLimbs or PortableLimbs.
#pragma once

#include "workloads/field/ptx_limbs.cuh"

namespace weft::field {

/// Takes the modulus off a value that is not below it.
template <class Limbs = PtxLimbs>
__device__ Element reduce_once(const Element& value, const Modulus& modulus) {
  Element reduced = value;
  const bool was_in_range = Limbs::subtract(reduced, modulus.value) != 0;
#pragma unroll
  for (unsigned i = 0; i < kLimbs; ++i) {
    reduced[i] = was_in_range ? value[i] : reduced[i];
  }
  return reduced;
}

template <class Limbs = PtxLimbs>
__device__ Element add(Element a, const Element& b, const Modulus& modulus) {
  Limbs::add(a, b);
  return reduce_once<Limbs>(a, modulus);
}

template <class Limbs = PtxLimbs>
__device__ Element subtract(Element a, const Element& b, const Modulus& modulus) {
  const unsigned borrowed = Limbs::subtract(a, b);
  Element correction;
#pragma unroll
  for (unsigned i = 0; i < kLimbs; ++i) {
    correction[i] = modulus.value[i] & borrowed;
  }
  Limbs::add(a, correction);
  return a;
}

/// The Montgomery product a * b / 2^256.
template <class Limbs = PtxLimbs>
__device__ Element multiply(const Element& a, const Element& b, const Modulus& modulus) {
  return reduce_once<Limbs>(Limbs::product(a, b, modulus), modulus);
}

}  // namespace weft::field
