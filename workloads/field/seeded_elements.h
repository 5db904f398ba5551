#pragma once

#include <cstring>
#include <random>

#include "workloads/field/reference.h"

namespace weft::field {

/// Uniformly random elements, which depend only on the seed.
class SeededElements {
 public:
  SeededElements(std::uint64_t seed, Field field) : random_(seed), field_(field) {}

  Element next() {
    Element element{};
    do {
      for (unsigned limb = 0; limb < kLimbs; limb += 2) {
        const std::uint64_t word = random_();
        std::memcpy(&element[limb], &word, sizeof(word));
      }
      element.back() >>= 2;  // The primes have 254 bits.
    } while (!is_reduced(element, field_));
    return element;
  }

 private:
  std::mt19937_64 random_;
  Field field_;
};

}  // namespace weft::field
