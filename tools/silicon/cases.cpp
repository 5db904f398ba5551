#include "tools/silicon/cases.h"

#include <random>

namespace weft::silicon {
namespace {

std::vector<Case> make_cases() {
  // The standard fixes this engine's output, but not that of any distribution.
  std::mt19937 engine(1);
  const auto random = [&] { return static_cast<std::uint32_t>(engine()); };
  const auto edge_or_random = [&] {
    return random() % 2 == 0 ? kEdgeValues[random() % kEdgeValues.size()] : random();
  };
  std::vector<Case> all;
  // Every combination of four corners, with the source predicates at random and then inverted.
  constexpr std::array<std::uint32_t, 4> kCorners{0, 1, 0x8000'0000, 0xffff'ffff};
  for (unsigned n = 0; n < 256; ++n) {
    const Case corner{
        {kCorners[n % 4], kCorners[n / 4 % 4], kCorners[n / 16 % 4], kCorners[n / 64]}, random()};
    all.push_back(corner);
    all.push_back({corner.sources, ~corner.predicates});
  }
  for (std::uint32_t distance = 0; distance < 144; ++distance) {
    all.push_back({{random(), distance % 72, random(), random()}, random()});
  }
  while (all.size() < 1024) {
    all.push_back(
        {{edge_or_random(), edge_or_random(), edge_or_random(), edge_or_random()}, random()});
  }
  return all;
}

}  // namespace

const std::vector<Case>& cases() {
  static const std::vector<Case> kCases = make_cases();
  return kCases;
}

}  // namespace weft::silicon
