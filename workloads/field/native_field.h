// Montgomery arithmetic on four 64-bit limbs, for the CPU backend.
#pragma once

#include <bit>

#include "workloads/field/reference.h"

namespace weft::field {

/// All operands must be below the modulus, and all results are.
class NativeField {
 public:
  explicit NativeField(Field field) : prime_(words_of(modulus_of(field).value)) {
    // One Newton step takes the kernels' 32-bit -1 / p to 64 bits.
    const std::uint64_t half = modulus_of(field).negated_inverse;
    negated_inverse_ = half * (2 + half * prime_[0]);
  }

  [[nodiscard]] Element add(const Element& a, const Element& b) const {
    return reduced(sum(words_of(a), words_of(b)));
  }

  [[nodiscard]] Element subtract(const Element& a, const Element& b) const {
    return wrapped_difference(words_of(a), words_of(b));
  }

  /// a * b / 2^256. The primes' two spare bits keep every partial sum within four limbs.
  [[nodiscard]] Element multiply(const Element& a, const Element& b) const {
    const Words x = words_of(a);
    Words total{};
#pragma GCC unroll 4
    for (const std::uint64_t word : words_of(b)) {
      Wide row = Wide{x[0]} * word + total[0];
      const std::uint64_t multiple = low(row) * negated_inverse_;
      Wide cleared = Wide{prime_[0]} * multiple + low(row);
      for (unsigned i = 1; i < kWords; ++i) {
        row = Wide{x[i]} * word + total[i] + high(row);
        cleared = Wide{prime_[i]} * multiple + low(row) + high(cleared);
        total[i - 1] = low(cleared);
      }
      total.back() = high(row) + high(cleared);
    }
    return reduced(total);
  }

 private:
  static constexpr unsigned kWords = 4;
  using Words = std::array<std::uint64_t, kWords>;
  using Wide = __uint128_t;

  static Words words_of(const Element& element) { return std::bit_cast<Words>(element); }
  static std::uint64_t low(Wide value) { return static_cast<std::uint64_t>(value); }
  static std::uint64_t high(Wide value) { return low(value >> 64); }

  static Words sum(Words a, const Words& b) {
    Wide carried = 0;
    for (unsigned i = 0; i < kWords; ++i) {
      carried = Wide{a[i]} + b[i] + high(carried);
      a[i] = low(carried);
    }
    return a;
  }

  /// a - b, with the prime added if that is negative. A branch on that would be unpredictable.
  [[nodiscard]] Element wrapped_difference(Words a, const Words& b) const {
    std::uint64_t borrowed = 0;  // All ones, or none.
    for (unsigned i = 0; i < kWords; ++i) {
      const Wide difference = Wide{a[i]} - b[i] - (borrowed & 1);
      a[i] = low(difference);
      borrowed = high(difference);
    }
    Words correction = prime_;
    for (std::uint64_t& word : correction) {
      word &= borrowed;
    }
    return std::bit_cast<Element>(sum(a, correction));
  }

  [[nodiscard]] Element reduced(const Words& below_twice_the_prime) const {
    return wrapped_difference(below_twice_the_prime, prime_);
  }

  Words prime_;
  std::uint64_t negated_inverse_;
};

}  // namespace weft::field
