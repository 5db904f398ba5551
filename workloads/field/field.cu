// Element-wise field operations, one element a thread, in two memory layouts.
#include "workloads/field/arithmetic.cuh"

namespace weft::field {
namespace {

/// Array of structures: an element's limbs lie together.
struct Aos {
  __device__ static std::size_t word(unsigned element, unsigned limb, const Arguments&) {
    return std::size_t{element} * kLimbs + limb;
  }
};

/// Structure of arrays: the same limb of all elements lies together, so a warp's loads coalesce.
struct Soa {
  __device__ static std::size_t word(unsigned element, unsigned limb, const Arguments& arguments) {
    return std::size_t{limb} * arguments.limb_pitch + element;
  }
};

__device__ unsigned* words_at(std::uint64_t address) {
  return static_cast<unsigned*>(__cvta_global_to_generic(address));
}

template <class Layout, auto Operation>
__device__ void element_wise(const Arguments& arguments) {
  const unsigned element = blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= arguments.elements) {
    return;
  }
  Element a;
  Element b;
#pragma unroll
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    a[limb] = words_at(arguments.a)[Layout::word(element, limb, arguments)];
    b[limb] = words_at(arguments.b)[Layout::word(element, limb, arguments)];
  }
  const Element result = Operation(a, b, arguments.modulus);
#pragma unroll
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    words_at(arguments.result)[Layout::word(element, limb, arguments)] = result[limb];
  }
}

}  // namespace

extern "C" {
__global__ void field_add_aos(const Arguments all) { element_wise<Aos, add>(all); }
__global__ void field_add_soa(const Arguments all) { element_wise<Soa, add>(all); }
__global__ void field_sub_aos(const Arguments all) { element_wise<Aos, subtract>(all); }
__global__ void field_sub_soa(const Arguments all) { element_wise<Soa, subtract>(all); }
__global__ void field_mul_aos(const Arguments all) { element_wise<Aos, multiply>(all); }
__global__ void field_mul_soa(const Arguments all) { element_wise<Soa, multiply>(all); }
}

}  // namespace weft::field
