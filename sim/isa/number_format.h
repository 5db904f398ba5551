// The kinds of number that registers hold.
#pragma once

#include <array>
#include <cstdint>

namespace weft::isa {

enum class Format : std::uint8_t { U8, S8, U16, S16, U32, S32, U64, S64, F16, Bf16, F32, F64 };

/// In the order of the encodings.
enum class Rounding : std::uint8_t { NearestEven, Down, Up, TowardZero };

struct Layout {
  unsigned bits;
  bool is_signed;
  unsigned fraction_bits = 0;  ///< Zero for an integer, to which nothing after `mask` applies.

  [[nodiscard]] constexpr bool is_float() const { return fraction_bits != 0; }
  [[nodiscard]] constexpr unsigned registers() const { return bits == 64 ? 2 : 1; }
  [[nodiscard]] constexpr std::uint64_t sign() const { return std::uint64_t{1} << (bits - 1); }
  [[nodiscard]] constexpr std::uint64_t mask() const { return sign() | (sign() - 1); }

  [[nodiscard]] constexpr std::uint64_t least_normal() const {
    return std::uint64_t{1} << fraction_bits;
  }
  [[nodiscard]] constexpr std::uint64_t infinity() const { return sign() - least_normal(); }
  [[nodiscard]] constexpr std::uint64_t one() const { return infinity() >> 1 & infinity(); }
  [[nodiscard]] constexpr int bias() const { return static_cast<int>(one() >> fraction_bits); }
  [[nodiscard]] constexpr std::uint64_t quiet_bit() const { return least_normal() >> 1; }
  [[nodiscard]] constexpr std::uint64_t magnitude(std::uint64_t value) const {
    return value & (sign() - 1);
  }
  [[nodiscard]] constexpr bool is_nan(std::uint64_t value) const {
    return magnitude(value) > infinity();
  }
  /// What a GPU returns for an invalid operation.
  [[nodiscard]] constexpr std::uint64_t default_nan() const {
    return bits == 64 ? sign() | infinity() | quiet_bit() : sign() - 1;
  }
  /// A subnormal number becomes a zero of its sign.
  [[nodiscard]] constexpr std::uint64_t flushed(std::uint64_t value) const {
    return magnitude(value) < least_normal() ? value & sign() : value;
  }
};

constexpr std::array<Layout, 12> kLayouts{{{8, false},
                                           {8, true},
                                           {16, false},
                                           {16, true},
                                           {32, false},
                                           {32, true},
                                           {64, false},
                                           {64, true},
                                           {16, true, 10},
                                           {16, true, 7},
                                           {32, true, 23},
                                           {64, true, 52}}};

constexpr const Layout& layout_of(Format format) { return kLayouts[static_cast<unsigned>(format)]; }

}  // namespace weft::isa
