// Element-wise field operations, one element a thread.
//
// The plain kernels have their layout compiled in. The general ones take layout, tiling and the
// length of a chain as arguments, so that every combination of settings needs only a few of them.
#include "workloads/field/arithmetic.cuh"
#include "workloads/field/element_access.cuh"
#include "workloads/field/portable_limbs.cuh"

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
    a[limb] = array_at<unsigned>(arguments.a)[Layout::word(element, limb, arguments)];
    b[limb] = array_at<unsigned>(arguments.b)[Layout::word(element, limb, arguments)];
  }
  const Element result = Operation(a, b, arguments.modulus);
#pragma unroll
  for (unsigned limb = 0; limb < kLimbs; ++limb) {
    array_at<unsigned>(arguments.result)[Layout::word(element, limb, arguments)] = result[limb];
  }
}

/// An operation of the general kernels: `step` is repeated, and `finish` brings its result into
/// range.
struct BinaryStep {
  static constexpr bool kReadsC = false;
  __device__ static Element finish(const Element& x, const Modulus&) { return x; }
};

template <class Limbs>
struct Add : BinaryStep {
  __device__ static Element step(const Element& x, const Element& b, const Element&,
                                 const Modulus& modulus) {
    return add<Limbs>(x, b, modulus);
  }
};

template <class Limbs>
struct Subtract : BinaryStep {
  __device__ static Element step(const Element& x, const Element& b, const Element&,
                                 const Modulus& modulus) {
    return subtract<Limbs>(x, b, modulus);
  }
};

/// The primes leave two bits spare, so a chain stays below 2p without reducing between steps.
template <class Limbs>
struct Multiply : BinaryStep {
  __device__ static Element step(const Element& x, const Element& b, const Element&,
                                 const Modulus& modulus) {
    return Limbs::product(x, b, modulus);
  }
  __device__ static Element finish(const Element& x, const Modulus& modulus) {
    return reduce_once<Limbs>(x, modulus);
  }
};

/// Likewise, this stays below 3p.
template <class Limbs>
struct MultiplyAdd {
  static constexpr bool kReadsC = true;
  __device__ static Element step(const Element& x, const Element& b, const Element& c,
                                 const Modulus& modulus) {
    Element sum = Limbs::product(x, b, modulus);
    Limbs::add(sum, c);
    return sum;
  }
  __device__ static Element finish(const Element& x, const Modulus& modulus) {
    return reduce_once<Limbs>(reduce_once<Limbs>(x, modulus), modulus);
  }
};

/// Wrong on purpose, to show what the check does: no carry between limbs, and no reduction.
struct AddLimbs : BinaryStep {
  __device__ static Element step(Element x, const Element& b, const Element&, const Modulus&) {
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      x[i] += b[i];
    }
    return x;
  }
};

template <class Piece, class Operation>
__device__ void general(const GeneralArguments& arguments) {
  if (blockIdx.x * blockDim.x + threadIdx.x >= arguments.elements) {
    return;
  }
  const ElementAccess<Piece> access(arguments);
  Element x = access.fetch(arguments.a);
  Element b = access.fetch(arguments.b);
  Element c = Operation::kReadsC ? access.fetch(arguments.c) : Element{};
  if (arguments.is_tiled != 0) {
    access.gather(x);
    access.gather(b);
    if constexpr (Operation::kReadsC) {
      access.gather(c);
    }
  }
  unsigned steps = arguments.steps;
#pragma unroll 1
  do {
    x = Operation::step(x, b, c, arguments.modulus);
  } while (--steps != 0);
  x = Operation::finish(x, arguments.modulus);
  if (arguments.is_tiled != 0) {
    access.scatter(x);
  }
  access.put(arguments.result, x);
}

/// One product, without tiles. It needs fewer registers, and so has more loads under way.
template <class Limbs>
__device__ void multiply_once(const GeneralArguments& arguments) {
  if (blockIdx.x * blockDim.x + threadIdx.x < arguments.elements) {
    const ElementAccess<uint4> access(arguments);
    const Element a = access.fetch(arguments.a);
    const Element b = access.fetch(arguments.b);
    access.put(arguments.result, multiply<Limbs>(a, b, arguments.modulus));
  }
}

}  // namespace

// The bound keeps the registers few enough for a block of any size.
// NOLINTBEGIN(bugprone-macro-parentheses): a template argument takes none.
#define WEFT_GENERAL_KERNELS(name, Operation)                                                \
  __global__ void __launch_bounds__(1024) field_##name##_words(const GeneralArguments all) { \
    general<unsigned, Operation>(all);                                                       \
  }                                                                                          \
  __global__ void __launch_bounds__(1024) field_##name##_uint4(const GeneralArguments all) { \
    general<uint4, Operation>(all);                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
__global__ void field_add_aos(const Arguments all) { element_wise<Aos, add<PtxLimbs>>(all); }
__global__ void field_add_soa(const Arguments all) { element_wise<Soa, add<PtxLimbs>>(all); }
__global__ void field_sub_aos(const Arguments all) { element_wise<Aos, subtract<PtxLimbs>>(all); }
__global__ void field_sub_soa(const Arguments all) { element_wise<Soa, subtract<PtxLimbs>>(all); }
__global__ void field_mul_aos(const Arguments all) { element_wise<Aos, multiply<PtxLimbs>>(all); }
__global__ void field_mul_soa(const Arguments all) { element_wise<Soa, multiply<PtxLimbs>>(all); }

WEFT_GENERAL_KERNELS(add_ptx, Add<PtxLimbs>)
WEFT_GENERAL_KERNELS(sub_ptx, Subtract<PtxLimbs>)
WEFT_GENERAL_KERNELS(mul_ptx, Multiply<PtxLimbs>)
WEFT_GENERAL_KERNELS(mul_add_ptx, MultiplyAdd<PtxLimbs>)
WEFT_GENERAL_KERNELS(add_portable, Add<PortableLimbs>)
WEFT_GENERAL_KERNELS(sub_portable, Subtract<PortableLimbs>)
WEFT_GENERAL_KERNELS(mul_portable, Multiply<PortableLimbs>)
WEFT_GENERAL_KERNELS(mul_add_portable, MultiplyAdd<PortableLimbs>)
WEFT_GENERAL_KERNELS(add_limbwise, AddLimbs)

__global__ void field_mul_fr_uint4(const GeneralArguments all) {
  general<uint4, Multiply<FrLimbs>>(all);
}
__global__ void field_mul_add_fr_uint4(const GeneralArguments all) {
  general<uint4, MultiplyAdd<FrLimbs>>(all);
}
__global__ void field_mul_ptx_uint4_once(const GeneralArguments all) {
  multiply_once<PtxLimbs>(all);
}
__global__ void field_mul_fr_uint4_once(const GeneralArguments all) { multiply_once<FrLimbs>(all); }
}

}  // namespace weft::field
