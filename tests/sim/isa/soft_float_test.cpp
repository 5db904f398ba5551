#include "sim/isa/semantics/soft_float.h"

#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <numbers>
#include <random>

#include "sim/isa/semantics/special_functions.h"

namespace weft::test {
namespace {

/// Runs on the host's unit, in one of its rounding modes.
template <class Float>
Float fused_by_host(std::array<Float, 3> sources, int mode) {
  std::fesetround(mode);
  const volatile Float first = sources[0];
  const volatile Float result = std::fma(first, sources[1], sources[2]);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class Float, class Bits>
void expect_fused_as_on_host(isa::Format format) {
  const isa::Layout& layout = isa::layout_of(format);
  std::mt19937_64 random(5);
  const auto draw = [&] {
    const std::array words{random(), random(), random()};
    const auto sparse = static_cast<Bits>(words[0] & words[1] & words[2]);
    return std::bit_cast<Float>(random() % 2 == 0 ? static_cast<Bits>(random()) : sparse);
  };
  const auto real = [&](Float value) { return unpack(layout, std::bit_cast<Bits>(value)); };
  constexpr std::array kHostModes{FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  for (unsigned turn = 0; turn < 40'000; ++turn) {
    const Float a = draw();
    const Float b = draw();
    const Float c = turn % 3 == 0 ? -(a * b) : draw();
    const auto rounding = static_cast<isa::Rounding>(turn % 4);
    const auto host = fused_by_host<Float>({a, b, c}, kHostModes[turn % 4]);
    ASSERT_EQ(pack_float(layout, sum(product(real(a), real(b)), real(c), rounding), rounding),
              std::isnan(host) ? layout.default_nan() : std::bit_cast<Bits>(host))
        << std::hexfloat << a << " * " << b << " + " << c << " in mode " << turn % 4;
  }
}

TEST(SoftFloat, SinglesAgreeWithTheHostInEveryRoundingMode) {
  expect_fused_as_on_host<float, std::uint32_t>(isa::Format::F32);
}

TEST(SoftFloat, DoublesAgreeWithTheHostInEveryRoundingMode) {
  expect_fused_as_on_host<double, std::uint64_t>(isa::Format::F64);
}

// The recording's cases cannot reach every entry of the tables, but a wrong one would show here.
TEST(SpecialFunctions, EveryParabolaFollowsItsFunction) {
  using enum isa::SpecialFunction;
  for (unsigned step = 4096; step < 4 * 4096; ++step) {
    const double x = step / 4096.0;
    const auto error_at = [&](isa::SpecialFunction function, double input, double truth) {
      const auto bits =
          approximate(function, std::bit_cast<std::uint32_t>(static_cast<float>(input)));
      return std::abs(std::bit_cast<float>(bits) - truth);
    };
    ASSERT_LT(std::max({error_at(Reciprocal, x, 1 / x), error_at(Root, x, std::sqrt(x)),
                        error_at(InverseRoot, x, 1 / std::sqrt(x)),
                        error_at(PowerOfTwo, 1 - x, std::exp2(1 - x)),
                        error_at(Logarithm, x, std::log2(x)),
                        error_at(Sine, x, std::sin(2 * std::numbers::pi * x))}),
              std::exp2(-21))
        << x;
  }
}

}  // namespace
}  // namespace weft::test
