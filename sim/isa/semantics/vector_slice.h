// A warp's lanes as host vectors.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_SLICE) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_SLICE
#undef WEFT_VECTOR_SLICE
#else
#define WEFT_VECTOR_SLICE
#endif

#include <hwy/highway.h>

#include "sim/isa/semantics/registers.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::CappedTag<std::uint32_t, kWarpSize>;
using Words = hn::Vec<WordTag>;
using Flags = hn::Mask<WordTag>;
constexpr WordTag kWords;
constexpr hn::RebindToSigned<WordTag> kSignedWords;
constexpr hn::Repartition<std::uint64_t, WordTag> kPairs;
constexpr hn::Repartition<std::uint8_t, WordTag> kOctets;

HWY_INLINE Words all(std::uint32_t value) { return hn::Set(kWords, value); }

/// All ones where the word is negative, else zero.
HWY_INLINE Words sign_of(Words value) {
  return hn::BitCast(kWords, hn::ShiftRight<31>(hn::BitCast(kSignedWords, value)));
}

/// Bit by bit, `one` where `choice` is set and `zero` elsewhere.
HWY_INLINE Words blend_bits(Words choice, Words one, Words zero) {
  return zero ^ (choice & (one ^ zero));
}

/// Two neighbouring entries of a truth table, chosen between by `c`.
HWY_INLINE Words table_pair(unsigned table, Words c) {
  return blend_bits(c, all(0U - (table >> 1 & 1)), all(0U - (table & 1)));
}

HWY_INLINE Words look_up(unsigned table, Words a, Words b, Words c) {
  return blend_bits(a, blend_bits(b, table_pair(table >> 6, c), table_pair(table >> 4, c)),
                    blend_bits(b, table_pair(table >> 2, c), table_pair(table, c)));
}

HWY_INLINE Words upper_to_lower(Words value) {
  return hn::BitCast(kWords, hn::ShiftRight<32>(hn::BitCast(kPairs, value)));
}

HWY_INLINE Words lower_to_upper(Words value) {
  return hn::BitCast(kWords, hn::ShiftLeft<32>(hn::BitCast(kPairs, value)));
}

struct Product {
  Words low;
  Words high;
};

/// Of unsigned words.
HWY_INLINE Product product_of(Words a, Words b) {
  const Words even = hn::BitCast(kWords, hn::MulEven(a, b));
  const Words odd = hn::BitCast(kWords, hn::MulEven(hn::DupOdd(a), hn::DupOdd(b)));
  return {hn::OddEven(hn::DupEven(odd), even), hn::OddEven(odd, hn::DupOdd(even))};
}

/// Where an instruction's operands are. A vector store could change anything, for all that the
/// compiler knows, so it would look them up again for each slice. It drops those that go unused.
struct Located {
  HWY_INLINE Located(Registers& all_registers, const Instruction& decoded)
      : registers(all_registers),
        instruction(decoded),
        sources{source(0), source(1), source(2), source(3), source(4), source(5)},
        second_literal(*sources[1]),
        predicates{registers[decoded.predicates[0]], registers[decoded.predicates[1]]},
        result(registers.row(decoded.result).data()),
        result_high(registers.row(decoded.result_high).data()) {}

  [[nodiscard]] HWY_INLINE const std::uint32_t* source(unsigned index) const {
    return registers[instruction.sources[index]].data();
  }

  Registers& registers;
  const Instruction& instruction;
  std::array<const std::uint32_t*, 2 * std::size_t{kUpperWords}> sources;
  std::uint32_t second_literal;  ///< All of source 1, if that is a literal.
  std::array<LaneMask, 2> predicates;
  std::uint32_t* result;
  std::uint32_t* result_high;
};

/// As many of a warp's lanes as one host vector holds.
struct Slice {
  const Located& located;
  const Instruction& instruction;  ///< A copy, for the same reason.
  LaneMask lanes;
  unsigned first;

  [[nodiscard]] HWY_INLINE Words word(unsigned source) const {
    return hn::Load(kWords, located.sources[source] + first);
  }
  [[nodiscard]] HWY_INLINE Words flipped(unsigned source) const {
    return word(source) ^ all(instruction.sources[source].flip());
  }
  [[nodiscard]] HWY_INLINE std::uint32_t increment(unsigned source) const {
    return instruction.sources[source].increment();
  }
  [[nodiscard]] HWY_INLINE Flags predicate(unsigned index) const {
    return flags_of(located.predicates[index]);
  }
  /// `base`, plus one where the predicate holds.
  [[nodiscard]] HWY_INLINE Words plus_carry(Words base, unsigned index) const {
#if HWY_TARGET <= HWY_AVX3
    return hn::IfThenElse(predicate(index), base + all(1), base);  // One instruction, with a mask.
#else
    return base - hn::VecFromMask(kWords, predicate(index));
#endif
  }

  HWY_INLINE void write(std::uint32_t* row, Words value) const {
    std::uint32_t* target = row + first;
    if (HWY_UNLIKELY(lanes != kAllLanes)) {
      value = hn::IfThenElse(flags_of(lanes), value, hn::Load(kWords, target));
    }
    hn::Store(value, kWords, target);
  }
  HWY_INLINE void write(Words value) const { write(located.result, value); }
  HWY_INLINE void write_high(Words value) const { write(located.result_high, value); }

  [[nodiscard]] HWY_INLINE Flags flags_of(LaneMask mask) const {
    const std::uint64_t bits = mask >> first;
    return hn::LoadMaskBits(kWords, reinterpret_cast<const std::uint8_t*>(&bits));
  }
  [[nodiscard]] HWY_INLINE LaneMask mask_of(Flags flags) const {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kWords, flags, reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<LaneMask>(bits << first);
  }
  [[nodiscard]] HWY_INLINE LaneMask own() const {
    return first_lanes(hn::MaxLanes(kWords)) << first;
  }
  [[nodiscard]] HWY_INLINE LaneMask above(Words value, std::uint32_t bound) const {
    return mask_of(all(bound) < value);
  }
};

/// `words[index]` in each lane, and the last one for any index beyond.
HWY_INLINE Words pick(Words index, Words w0, Words w1, Words w2, Words rest) {
  return hn::IfThenElse(index < all(2), hn::IfThenElse(index == all(0), w0, w1),
                        hn::IfThenElse(index == all(2), w2, rest));
}

/// The bytes of sources 0 and 2 that four nibbles choose.
HWY_INLINE Words permuted(const Slice& in, Words selector) {
  // Spread the four selector nibbles over the four bytes that they choose.
  Words nibbles = selector & all(0xffff);
  nibbles = (nibbles | hn::ShiftLeft<8>(nibbles)) & all(0x00ff'00ff);
  nibbles = (nibbles | hn::ShiftLeft<4>(nibbles)) & all(0x0f0f'0f0f);
  const auto selectors = hn::BitCast(kOctets, nibbles);
  // A table look-up reaches across 16 bytes, so each word adds its own place among them.
  const auto own_word = hn::Iota(kOctets, 0) & hn::Set(kOctets, 12);
  const auto indices = own_word | (selectors & hn::Set(kOctets, 3));
  const auto bytes =
      hn::IfThenElse(hn::TestBit(selectors, hn::Set(kOctets, 4)),
                     hn::TableLookupBytes(hn::BitCast(kOctets, in.word(2)), indices),
                     hn::TableLookupBytes(hn::BitCast(kOctets, in.word(0)), indices));
  const auto signs = hn::VecFromMask(kOctets, hn::TestBit(bytes, hn::Set(kOctets, 0x80)));
  return hn::BitCast(kWords,
                     hn::IfThenElse(hn::TestBit(selectors, hn::Set(kOctets, 8)), signs, bytes));
}

/// A slice's share of the two predicate results.
struct PredicateBits {
  LaneMask first = 0;
  LaneMask second = 0;
};

/// Both results of a comparison that `holds` for some of the slice's `own` lanes.
HWY_INLINE PredicateBits combined(const Slice& in, LaneMask holds, LaneMask own) {
  const LaneMask fails = own & ~holds;
  const LaneMask other = own & in.located.predicates[0];
  switch (in.instruction.combine) {
    case Combine::And: return {holds & other, fails & other};
    case Combine::Or: return {holds | other, fails | other};
    default: return {holds ^ other, fails ^ other};
  }
}

template <PredicateBits (*Step)(const Slice&), unsigned PredicateResults = 0>
void each_slice(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const Located located(registers, instruction);
  const Instruction copy = instruction;
  PredicateBits results;
  HWY_UNROLL(4)
  for (unsigned first = 0; first < kWarpSize; first += hn::MaxLanes(kWords)) {
    const PredicateBits bits = Step({located, copy, lanes, first});
    results.first |= bits.first;
    results.second |= bits.second;
  }
  if constexpr (PredicateResults >= 1) {
    registers.set_predicate(instruction.predicate_results[0], results.first, lanes);
  }
  if constexpr (PredicateResults >= 2) {
    registers.set_predicate(instruction.predicate_results[1], results.second, lanes);
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
