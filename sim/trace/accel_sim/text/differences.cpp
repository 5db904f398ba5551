// Highway compiles this file once per instruction set, by including it again.
#include "sim/trace/accel_sim/text/differences.h"

#include <array>
#include <bit>
#include <cstring>

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/trace/accel_sim/text/differences.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::accel_sim::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

std::size_t read_differences(std::string_view /*text*/, std::span<std::uint64_t> /*addresses*/) {
  return 0;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kChunk = kTextMargin;
constexpr std::size_t kMostNumbers = 32;
constexpr hn::CappedTag<std::uint8_t, kChunk> kCharacters;
constexpr hn::Repartition<std::uint16_t, decltype(kCharacters)> kTwos;
constexpr hn::Repartition<std::uint32_t, decltype(kCharacters)> kFours;
constexpr hn::Repartition<std::uint64_t, decltype(kCharacters)> kEights;
using Eights = hn::Vec<decltype(kEights)>;

/// The eight characters before the end of each field, and where that is.
struct FieldEnds {
  alignas(64) std::array<std::uint64_t, kMostNumbers + kChunk> words;
  std::array<std::uint32_t, kMostNumbers + kChunk> places;
};

/// A bit for each space in the chunk, and for the end of the text.
HWY_INLINE std::uint64_t ends_in_chunk(std::string_view text, std::size_t start) {
  const auto* const chunk = reinterpret_cast<const std::uint8_t*>(text.data()) + start;
  std::uint64_t ends = 0;
  for (std::size_t first = 0; first < kChunk; first += hn::MaxLanes(kCharacters)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kCharacters,
                      hn::LoadU(kCharacters, chunk + first) == hn::Set(kCharacters, ' '),
                      reinterpret_cast<std::uint8_t*>(&bits));
    ends |= bits << first;
  }
  const std::size_t left = text.size() - start;
  const std::uint64_t end = left < kChunk ? std::uint64_t{1} << left : 0;
  return (ends & (end - 1)) | end;
}

/// Returns false if there are fewer than `count` fields.
HWY_INLINE bool find_ends(std::string_view text, std::size_t count, FieldEnds& found) {
  constexpr std::size_t kAtOnce = 16;
  std::size_t total = 0;
  for (std::size_t start = 0; total < count && start <= text.size(); start += kChunk) {
    std::uint64_t ends = ends_in_chunk(text, start);
    const auto in_chunk = static_cast<std::size_t>(std::popcount(ends));
    // Taking too many is quicker than a branch on how many there are.
    for (std::size_t next = total; ends != 0; next += kAtOnce) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kAtOnce; ++i, ends &= ends - 1) {
        const std::size_t place = start + static_cast<std::size_t>(std::countr_zero(ends));
        std::memcpy(&found.words[next + i], text.data() + place - 8, 8);
        found.places[next + i] = static_cast<std::uint32_t>(place);
      }
    }
    total += in_chunk;
  }
  return total >= count;
}

/// All ones in each byte that holds this character.
HWY_INLINE Eights bytes_holding(Eights words, std::uint8_t character) {
  return hn::BitCast(kEights, hn::VecFromMask(kCharacters, hn::BitCast(kCharacters, words) ==
                                                               hn::Set(kCharacters, character)));
}

/// Neighbours merge into numbers of two digits, of four and of eight.
HWY_INLINE Eights merge_digits(Eights digits) {
  auto twos = hn::BitCast(kTwos, digits);
  twos = (twos & hn::Set(kTwos, 0xff)) * hn::Set(kTwos, 10) + hn::ShiftRight<8>(twos);
  auto fours = hn::BitCast(kFours, twos);
  fours = (fours & hn::Set(kFours, 0xffff)) * hn::Set(kFours, 100) + hn::ShiftRight<16>(fours);
  return hn::MulEven(fours, hn::Set(kFours, 10'000)) +
         hn::ShiftRight<32>(hn::BitCast(kEights, fours));
}

/// The number that ends each word. `wrong` is not zero where there is none, or a longer one.
HWY_INLINE Eights numbers_in(Eights words, Eights& wrong) {
  static_assert(std::endian::native == std::endian::little);
  Eights before = bytes_holding(words, ' ');
  before = before | hn::ShiftRight<8>(before);
  before = before | hn::ShiftRight<16>(before);
  before = before | hn::ShiftRight<32>(before);
  const Eights minus = bytes_holding(words, '-') & hn::AndNot(before, hn::ShiftLeft<8>(before));
  const Eights no_digits = before | minus;
  const auto digits = hn::BitCast(kCharacters, words) - hn::Set(kCharacters, '0');
  const Eights above_nine = hn::BitCast(kEights, hn::SaturatedSub(digits, hn::Set(kCharacters, 9)));
  wrong = hn::AndNot(no_digits, above_nine) | hn::ShiftRight<56>(no_digits) |
          hn::AndNot(before, hn::Set(kEights, 1));
  const Eights size = merge_digits(hn::AndNot(no_digits, hn::BitCast(kEights, digits)));
  return hn::IfThenElse(minus == hn::Zero(kEights), size, hn::Zero(kEights) - size);
}

std::size_t read_differences(std::string_view text, std::span<std::uint64_t> addresses) {
  FieldEnds ends;
  if (addresses.size() < 2) {
    return 0;
  }
  const std::size_t count = addresses.size() - 1;
  // The fields may fill only a part of the last vector.
  hn::Store(hn::Zero(kEights), kEights, &ends.words[count - count % hn::MaxLanes(kEights)]);
  if (!find_ends(text, count, ends)) {
    return 0;
  }
  Eights any_wrong = hn::Zero(kEights);
  for (std::size_t first = 0; first < count; first += hn::MaxLanes(kEights)) {
    Eights wrong;
    hn::Store(numbers_in(hn::Load(kEights, &ends.words[first]), wrong), kEights,
              &ends.words[first]);
    any_wrong = any_wrong | hn::IfThenElseZero(hn::FirstN(kEights, count - first), wrong);
  }
  std::uint64_t address = addresses.front();
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    addresses[i + 1] = address += ends.words[i];
  }
  return hn::AllTrue(kEights, any_wrong == hn::Zero(kEights)) ? ends.places[count - 1] : 0;
}

#endif

ReadDifferences reader_for_target() { return read_differences; }

}  // namespace weft::accel_sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::accel_sim {

HWY_EXPORT(reader_for_target);

ReadDifferences difference_reader() { return HWY_DYNAMIC_DISPATCH(reader_for_target)(); }

}  // namespace weft::accel_sim
#endif
