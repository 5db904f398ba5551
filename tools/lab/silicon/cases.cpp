#include "tools/lab/silicon/cases.h"

#include <algorithm>
#include <random>

#include "sim/isa/number_format.h"

namespace weft::silicon {
namespace {

/// The standard fixes this engine's output, but not that of any distribution.
class Dice {
 public:
  std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }
  unsigned below(unsigned end) { return word() % end; }

  /// Random bits that often end in a run of zeros or ones, which makes exact results and ties.
  std::uint64_t pattern(unsigned bits) {
    const std::uint64_t random = engine_() >> (64 - bits);
    const std::uint64_t tail = (std::uint64_t{2} << below(bits)) - 1;
    const unsigned choice = below(4);
    return std::array{random, random, random & ~tail, random | tail}[choice];
  }

 private:
  std::mt19937_64 engine_{1};
};

std::vector<Case> integer_cases() {
  Dice dice;
  std::vector<Case> all;
  // Every combination of four corners, with the source predicates at random and then inverted.
  constexpr std::array<std::uint32_t, 4> kCorners{0, 1, 0x8000'0000, 0xffff'ffff};
  for (unsigned n = 0; n < 256; ++n) {
    const Case corner{
        {kCorners[n % 4], kCorners[n / 4 % 4], kCorners[n / 16 % 4], kCorners[n / 64]},
        dice.word()};
    all.insert(all.end(), {corner, {corner.sources, ~corner.predicates}});
  }
  for (std::uint32_t distance = 0; distance < 144; ++distance) {
    all.push_back({{dice.word(), distance % 72, dice.word(), dice.word()}, dice.word()});
  }
  while (all.size() < kCasesPerForm) {
    for (std::uint32_t& source : all.emplace_back(Case{{}, dice.word()}).sources) {
      const auto pattern = static_cast<std::uint32_t>(dice.pattern(32));
      const std::array choices{kEdgeValues[dice.below(kEdgeValues.size())], pattern, pattern,
                               pattern >> dice.below(32)};
      source = choices[dice.below(choices.size())];
    }
  }
  return all;
}

std::uint64_t random_float(const isa::Layout& layout, Dice& dice) {
  // Around one; the range of integers and halves; both ends of a single's range, and of its own.
  const int bias = layout.bias();
  const std::array<std::pair<int, unsigned>, 8> ranges{{{bias - 2, 5},
                                                        {bias - 2, 5},
                                                        {bias - 27, 45},
                                                        {bias, 66},
                                                        {bias - 152, 30},
                                                        {bias + 124, 6},
                                                        {0, 3},
                                                        {0, 2 * bias}}};
  const auto [first, count] = ranges[dice.below(ranges.size())];
  const auto exponent = static_cast<std::uint64_t>(
      std::clamp(first + static_cast<int>(dice.below(count)), 0, 2 * bias));
  return exponent << layout.fraction_bits | dice.pattern(layout.fraction_bits);
}

/// The magnitudes of a, b and c in one case.
std::array<std::uint64_t, 3> float_sources(const isa::Layout& layout, unsigned index, Dice& dice) {
  const std::uint64_t nan = layout.infinity() + 1 + dice.pattern(layout.fraction_bits - 2);
  const std::array<std::uint64_t, 7> corners{
      0, 1, layout.one(), layout.infinity() - 1, layout.infinity(), nan, nan | layout.quiet_bit()};
  if (index < 7 * 7 * 7) {
    // NaNs differ from source to source, to show which of them comes through.
    const auto corner = [&](unsigned n, unsigned source) {
      return corners[n] + (layout.is_nan(corners[n]) ? source : 0);
    };
    return {corner(index % 7, 0), corner(index / 7 % 7, 1), corner(index / 49, 2)};
  }
  if (index < 7 * 7 * 7 + 32) {
    // Products just below the least normal number, which may round up to it.
    return {layout.least_normal() + index % 4, layout.one() - 1 - index / 4 % 8, 0};
  }
  std::array sources{random_float(layout, dice), random_float(layout, dice),
                     random_float(layout, dice)};
  if (index % 8 == 0) {
    sources[1] = sources[0] ^ dice.below(4);  // These compare equal, or nearly cancel.
  } else if (index % 8 == 1) {
    sources = {sources[0], layout.one() + dice.below(4), sources[0] ^ dice.below(4)};
  }
  return sources;
}

std::vector<Case> float_cases(isa::Format format) {
  const isa::Layout& layout = isa::layout_of(format);
  Dice dice;
  std::vector<Case> all(kCasesPerForm);
  for (unsigned index = 0; index < all.size(); ++index) {
    Case& operands = all[index];
    operands.predicates = dice.word();
    // An upper half has the sources of another case.
    for (unsigned shift = 0; shift < 32; shift += layout.bits) {
      const auto sources = float_sources(layout, (index + 33 * shift) % kCasesPerForm, dice);
      for (unsigned source = 0; source < sources.size(); ++source) {
        const std::uint64_t value = sources[source] | dice.below(2) * layout.sign();
        for (unsigned word = 0; word < layout.registers(); ++word) {
          operands.sources[source * layout.registers() + word] |=
              static_cast<std::uint32_t>(value >> 32 * word << shift);
        }
      }
    }
  }
  return all;
}

}  // namespace

const std::vector<Case>& cases(CaseKind kind) {
  using enum isa::Format;
  static const std::array kCases{integer_cases(), float_cases(F16), float_cases(Bf16),
                                 float_cases(F32), float_cases(F64)};
  return kCases.at(static_cast<std::size_t>(kind));
}

}  // namespace weft::silicon
