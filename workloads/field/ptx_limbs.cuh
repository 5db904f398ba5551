// 256-bit integer arithmetic with PTX carry chains.
#pragma once

#include "workloads/field/arguments.h"

namespace weft::field {

/// A run of additions, each of which takes the carry of the one before it.
///
/// The carry lives in PTX's condition code, so chains must not interleave. `volatile` keeps the
/// statements in order; once loops are unrolled, `started_` is a compile-time constant.
class CarryChain {
 public:
  __device__ unsigned add(unsigned a, unsigned b) {
    if (continues()) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
  }

  __device__ unsigned subtract(unsigned a, unsigned b) {
    if (continues()) {
      asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    return a;
  }

  /// high:low += a * b. The assembler fuses the two halves into one wide multiplication.
  __device__ void add_product(unsigned& low, unsigned& high, unsigned a, unsigned b) {
    if (continues()) {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
  }

 private:
  __device__ bool continues() {
    const bool started = started_;
    started_ = true;
    return started;
  }

  bool started_ = false;
};

/// A running sum of 64-bit products, held as two overlapping numbers.
///
/// A wide multiplication adds into an aligned register pair. Products that start at an even limb
/// go to one number and those that start at an odd limb to the other, so that each is one unbroken
/// carry chain and no register is ever moved. Index i of either has the weight 2^(32 i).
class ProductSum {
 public:
  /// Adds `factor * word * 2^(32 position)`.
  __device__ void add_row(const Element& factor, unsigned word, unsigned position) {
    add_half_row(CarryChain{}, factor, word, position, 1);
    add_half_row(CarryChain{}, factor, word, position, 0);
  }

  /// Like add_row, but first gathers all of limb `position` in one place, where `limb` finds it.
  __device__ void start_row(const Element& factor, unsigned word, unsigned position) {
    CarryChain chain;
    if (position != 0) {
      limb(position) = chain.add(limb(position), halves_[(position + 1) % 2][position]);
    }
    add_half_row(chain, factor, word, position, 1);
    add_half_row(CarryChain{}, factor, word, position, 0);
  }

  /// Like add_row with the multiple of Fr's modulus that clears limb `position`.
  ///
  /// That modulus is 2^32 - 2^28 + 1 in its lowest limb. So shifts give both the multiple and its
  /// product with that limb, and the multiplier, which bounds the speed, has a tenth less to do.
  __device__ void clear_with_fr(const Element& modulus, unsigned position) {
    const unsigned lowest = limb(position);
    // -(lowest + (lowest << 28)). The assembler would fold a plain negation into the products'
    // lower halves, and then no longer fuse them with the upper ones.
    unsigned multiple = lowest + __funnelshift_l(0, lowest, 28) - 1;
    asm("not.b32 %0, %0;" : "+r"(multiple));
    add_half_row(CarryChain{}, modulus, multiple, position, 1);
    const unsigned upper_half = multiple - (multiple >> 4);
    unsigned& next = halves_[position % 2][position + 1];
    CarryChain chain;
    chain.add(lowest, multiple);  // Only for its carry: the limb becomes zero.
    next = chain.add(next, upper_half);
    add_half_row(chain, modulus, multiple, position, 2);
  }

  __device__ unsigned& limb(unsigned position) { return halves_[position % 2][position]; }

  /// The sum divided by 2^256, once the lower limbs are all zero.
  __device__ Element upper_half() const {
    Element upper;
    CarryChain chain;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      upper[i] = chain.add(halves_[0][kLimbs + i], halves_[1][kLimbs + i]);
    }
    return upper;
  }

 private:
  __device__ void add_half_row(CarryChain chain, const Element& factor, unsigned word,
                               unsigned position, unsigned first_limb) {
    auto& half = halves_[(position + first_limb) % 2];
#pragma unroll
    for (unsigned i = first_limb; i < kLimbs; i += 2) {
      chain.add_product(half[position + i], half[position + i + 1], factor[i], word);
    }
    // The sum stays below 2^(32 (position + 9)), so only the even limbs' chain can carry out.
    if (first_limb % 2 == 0) {
      unsigned& top = halves_[(position + 1) % 2][position + kLimbs];
      top = chain.add(top, 0);
    }
  }

  unsigned halves_[2][2 * kLimbs] = {};
};

/// The three operations on limbs that arithmetic.cuh builds on.
struct PtxLimbs {
  /// a += b, modulo 2^256.
  __device__ static void add(Element& a, const Element& b) {
    CarryChain chain;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      a[i] = chain.add(a[i], b[i]);
    }
  }

  /// a -= b, modulo 2^256. Returns all ones if b was the larger, else zero.
  __device__ static unsigned subtract(Element& a, const Element& b) {
    CarryChain chain;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      a[i] = chain.subtract(a[i], b[i]);
    }
    return chain.subtract(0, 0);
  }

  /// A number congruent to a * b / 2^256. It is below 2p, if a is below 3p and b below p.
  __device__ static Element product(const Element& a, const Element& b, const Modulus& modulus) {
    ProductSum sum;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      sum.start_row(a, b[i], i);
      // The multiple of the modulus that clears limb i.
      sum.add_row(modulus.value, sum.limb(i) * modulus.negated_inverse, i);
    }
    return sum.upper_half();
  }
};

/// The same, with a faster product that is only right in Fr.
struct FrLimbs : PtxLimbs {
  __device__ static Element product(const Element& a, const Element& b, const Modulus& modulus) {
    ProductSum sum;
#pragma unroll
    for (unsigned i = 0; i < kLimbs; ++i) {
      sum.start_row(a, b[i], i);
      sum.clear_with_fr(modulus.value, i);
    }
    return sum.upper_half();
  }
};

}  // namespace weft::field
