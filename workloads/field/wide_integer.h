// Unsigned integers of a few 64-bit words, by the methods taught at school.
#pragma once

#include <array>
#include <cstdint>

#include "workloads/field/carries.h"

namespace weft::field {

/// Least significant word first. Results wrap around at their width.
template <std::size_t Words>
using Wide = std::array<Word, Words>;

/// a * b + addend, a column at a time.
template <std::size_t Total, std::size_t Words, std::size_t AddendWords = 0>
[[gnu::always_inline]] inline Wide<Total> product_of(const Wide<Words>& a, const Wide<Words>& b,
                                                     const Wide<AddendWords>& addend = {}) {
  Wide<Total> total{};
  Word low = 0;
  Word middle = 0;
#pragma GCC unroll 8
  for (std::size_t place = 0; place < Total; ++place) {
    Word high = 0;
    if constexpr (AddendWords != 0) {
      unsigned char carry = 0;
      low = add_carrying(low, addend[place], carry);
      middle = add_carrying(middle, 0, carry);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < Words; ++i) {
      if (i > place || place - i >= Words) {
        continue;
      }
      if (place + 1 == Total) {
        low += a[i] * b[place - i];
        continue;
      }
      const __uint128_t product = __uint128_t{a[i]} * b[place - i];
      unsigned char carry = 0;
      low = add_carrying(low, static_cast<Word>(product), carry);
      middle = add_carrying(middle, static_cast<Word>(product >> 64), carry);
      high = add_carrying(high, 0, carry);
    }
    total[place] = low;
    low = middle;
    middle = high;
  }
  return total;
}

template <std::size_t Words>
[[gnu::always_inline]] inline Wide<Words> sum_of(Wide<Words> a, const Wide<Words>& b) {
  unsigned char carry = 0;
  for (std::size_t place = 0; place < Words; ++place) {
    a[place] = add_carrying(a[place], b[place], carry);
  }
  return a;
}

template <std::size_t Words>
[[gnu::always_inline]] inline Wide<Words> difference_of(Wide<Words> a, const Wide<Words>& b) {
  unsigned char borrow = 0;
  for (std::size_t place = 0; place < Words; ++place) {
    a[place] = subtract_borrowing(a[place], b[place], borrow);
  }
  return a;
}

}  // namespace weft::field
