// The integer instructions beyond sums, products and logic.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_INTEGER_FUNCTIONS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_INTEGER_FUNCTIONS
#undef WEFT_VECTOR_INTEGER_FUNCTIONS
#else
#define WEFT_VECTOR_INTEGER_FUNCTIONS
#endif

#include "sim/isa/semantics/vector_reals.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

HWY_INLINE Words addend_of(const Slice& in, unsigned source) {
  return in.flipped(source) + all(in.increment(source));
}

HWY_INLINE PredicateBits add_wide(const Slice& in) {
  Words low = all(in.increment(0) + in.increment(1) + in.increment(2));
  Words high = hn::Zero(kWords);
  for (unsigned source = 0; source < 3; ++source) {
    low = low + in.flipped(source);
    high = high + addend_of(in, source + kUpperWords) -
           hn::VecFromMask(kWords, low < in.flipped(source));
  }
  in.write(low);
  in.write_high(high);
  return {};
}

/// Fills a word with `element(first bit)` for each number of so many bits in it.
template <unsigned Bits, class Element>
HWY_INLINE Words each_integer(Element element) {
  Words result = hn::Zero(kWords);
  HWY_UNROLL(4)
  for (unsigned first = 0; first < 32; first += Bits) {
    result = result |
             hn::ShiftLeftSame(element(first) & all(~0U >> (32 - Bits)), static_cast<int>(first));
  }
  return result;
}

HWY_INLINE Words sum_at(const Slice& in, unsigned first) {
  const auto part = [&](unsigned source) HWY_ATTR {
    return hn::ShiftRightSame(in.word(source), static_cast<int>(first));
  };
  return part(0) + (part(1) ^ all(in.instruction.sources[1].flip())) + all(in.increment(1));
}

HWY_INLINE PredicateBits add_halves(const Slice& in) {
  in.write(each_integer<16>([&](unsigned first) HWY_ATTR { return sum_at(in, first); }));
  return {};
}

/// Added to integers of that layout, it makes signed comparisons right for them.
HWY_INLINE Words bias_for(const Layout& layout) { return all(layout.is_signed ? 0 : kSignBit); }

template <unsigned Bits>
HWY_INLINE PredicateBits extreme_of_integers(const Slice& in) {
  const Layout layout{Bits, layout_of(in.instruction.format).is_signed};
  const Words bias = bias_for(layout);
  const auto pick = [&](Words a, Words b) HWY_ATTR {
    return hn::IfThenElse(in.predicate(0), signed_min(a, b), signed_max(a, b));
  };
  const Words result = each_integer<Bits>([&](unsigned first) HWY_ATTR {
    const auto source = [&](unsigned index)
                            HWY_ATTR { return integer_in(in.word(index), first, layout) ^ bias; };
    const Words chosen = pick(in.instruction.operation == Operation::AddThenExtreme
                                  ? integer_in(sum_at(in, first), 0, layout) ^ bias
                                  : pick(source(0), source(1)),
                              source(2));
    return (in.instruction.modifiers.rectifies ? signed_max(chosen, bias) : chosen) ^ bias;
  });
  const Words changed = result ^ in.word(0);
  in.write(result);
  return {in.mask_of(is_zero(changed & all(0xffff))),
          in.mask_of(is_zero(changed & all(0xffff'0000)))};
}

template <unsigned Bits>
HWY_INLINE Words distance_at(const Slice& in, unsigned first) {
  const Layout layout{Bits, layout_of(in.instruction.source_format).is_signed};
  const Words a = integer_in(in.word(0), first, layout) ^ bias_for(layout);
  const Words b = integer_in(in.word(1), first, layout) ^ bias_for(layout);
  return signed_max(a, b) - signed_min(a, b);
}

HWY_INLINE PredicateBits difference(const Slice& in) {
  in.write(distance_at<32>(in, 0) + in.word(2));
  return {};
}

HWY_INLINE PredicateBits byte_differences(const Slice& in) {
  const auto at = [&](unsigned first) HWY_ATTR { return distance_at<8>(in, first); };
  in.write(in.instruction.modifiers.accumulates ? at(0) + at(8) + at(16) + at(24) + in.word(2)
                                                : each_integer<8>(at));
  return {};
}

HWY_INLINE PredicateBits count_bits(const Slice& in) {
  in.write(hn::PopulationCount(in.flipped(0)));
  return {};
}

HWY_INLINE PredicateBits find_leading_one(const Slice& in) {
  const Modifiers modifiers = in.instruction.modifiers;
  const Words top =
      top_bit_of(modifiers.is_signed ? in.flipped(0) ^ sign_of(in.flipped(0)) : in.flipped(0));
  in.write(modifiers.counts_from_left ? (all(31) - top) | sign_of(top) : top);
  return {};
}

HWY_INLINE PredicateBits reverse_bits(const Slice& in) {
  Words value = in.word(0);
  std::uint32_t mask = ~0U;
  HWY_UNROLL(8)
  for (int distance = 16; distance != 0; distance /= 2) {
    mask ^= mask << distance;
    value = blend_bits(all(mask), hn::ShiftRightSame(value, distance),
                       hn::ShiftLeftSame(value, distance));
  }
  in.write(value);
  return {};
}

/// So many of the lowest bits, as a source says.
HWY_INLINE Words ones_for(const Slice& in, unsigned source) {
  const Words ones = (all(1) << (in.word(source) & all(31))) - all(1);
  return in.instruction.modifiers.wrap ? ones
                                       : ones | hn::VecFromMask(kWords, all(31) < in.word(source));
}

HWY_INLINE PredicateBits bit_mask(const Slice& in) {
  in.write(ones_for(in, 1) * (ones_for(in, 0) + all(1)));
  return {};
}

HWY_INLINE PredicateBits extend(const Slice& in) {
  const Words ones = ones_for(in, 1);
  const Words sign =
      in.instruction.modifiers.is_signed ? ones ^ hn::ShiftRight<1>(ones) : hn::Zero(kWords);
  in.write(((in.word(0) & ones) ^ sign) - sign);
  return {};
}

template <unsigned Bits>
HWY_INLINE PredicateBits dot_product(const Slice& in) {
  const Layout elements{Bits, layout_of(in.instruction.source_format).is_signed};
  const Layout bytes{8, in.instruction.modifiers.signed_bytes};
  const unsigned first_byte = in.instruction.modifiers.upper_bytes ? 2 : 0;
  Words total = in.word(2);
  HWY_UNROLL(4)
  for (unsigned index = 0; index < 32 / Bits; ++index) {
    total = total + integer_in(in.word(0), Bits * index, elements) *
                        integer_in(in.word(1), 8 * (first_byte + index), bytes);
  }
  in.write(total);
  return {};
}

HWY_INLINE PredicateBits saturate(const Slice& in) {
  const int bits = in.instruction.shift_distance;
  const std::uint32_t mask = (1U << bits) - 1;
  const Words least = all(in.instruction.modifiers.is_signed ? ~0U << (bits - 1) : 0);
  const auto clamped = [&](unsigned source) HWY_ATTR {
    return signed_min(signed_max(in.word(source), least), least + all(mask));
  };
  const auto append = [&](Words start, unsigned source) HWY_ATTR {
    return hn::ShiftLeftSame(start, bits) | (clamped(source) & all(mask));
  };
  in.write(in.instruction.operation == Operation::Saturate ? clamped(0)
                                                           : append(append(in.word(2), 0), 1));
  return {};
}

inline std::uint8_t predicate_numbered(const Instruction& instruction, unsigned number) {
  return static_cast<std::uint8_t>((instruction.modifiers.uniform ? kFirstUniformPredicate : 0) +
                                   number);
}

HWY_INLINE PredicateBits pack_predicates(const Slice& in) {
  Words word = in.word(0);
  for (LaneMask left = in.located.second_literal; left != 0; left &= left - 1) {
    const LaneMask holds =
        in.located.registers[Predicate{predicate_numbered(in.instruction, lowest_lane(left))}];
    const Words bit = all(1U << (in.instruction.first_packed_bit + lowest_lane(left)));
    word = hn::IfThenElse(in.flags_of(holds), word | bit, hn::AndNot(bit, word));
  }
  in.write(word);
  return {};
}

HWY_INLINE PredicateBits unpack_predicates(const Slice& in) {
  for (unsigned left = in.instruction.unpacked_predicates; left != 0; left &= left - 1) {
    const Words bit = all(1U << (in.instruction.parts[0][0] + lowest_lane(left)));
    in.located.registers.set_predicate(predicate_numbered(in.instruction, lowest_lane(left)),
                                       in.mask_of(hn::TestBit(in.word(0), bit)),
                                       in.lanes & in.own());
  }
  return {};
}

HWY_INLINE PredicateBits sign_logic(const Slice& in) {
  return {in.mask_of(
      is_negative(look_up(in.instruction.truth_table, in.word(0), in.word(1), in.word(2))))};
}

HWY_INLINE PredicateBits permute_by_mode(const Slice& in) {
  const auto& nibbles = kNibblesOfPermuteModes[static_cast<unsigned>(in.instruction.permute_mode)];
  in.write(permuted(in, pick(in.word(1) & all(3), all(nibbles[0]), all(nibbles[1]), all(nibbles[2]),
                             all(nibbles[3]))));
  return {};
}

inline Compute integer_function_for(const Instruction& instruction) {
  using enum Operation;
  switch (instruction.operation) {
    case AddWide: return each_slice<add_wide>;
    case AddHalves: return each_slice<add_halves>;
    case Extreme:
    case AddThenExtreme:
      return layout_of(instruction.format).bits == 16 ? each_slice<extreme_of_integers<16>, 2>
                                                      : each_slice<extreme_of_integers<32>, 2>;
    case Difference: return each_slice<difference>;
    case ByteDifferences: return each_slice<byte_differences>;
    case CountBits: return each_slice<count_bits>;
    case FindLeadingOne: return each_slice<find_leading_one>;
    case ReverseBits: return each_slice<reverse_bits>;
    case BitMask: return each_slice<bit_mask>;
    case Extend: return each_slice<extend>;
    case DotProduct:
      return layout_of(instruction.source_format).bits == 16 ? each_slice<dot_product<16>>
                                                             : each_slice<dot_product<8>>;
    case Saturate:
    case SaturateAndPack: return each_slice<saturate>;
    case PackPredicates: return each_slice<pack_predicates>;
    case UnpackPredicates: return each_slice<unpack_predicates>;
    case SignLogic: return each_slice<sign_logic, 1>;
    case PermuteByMode: return each_slice<permute_by_mode>;
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
