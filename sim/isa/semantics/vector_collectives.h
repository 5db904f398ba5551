// The instructions that look across a warp's lanes.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_COLLECTIVES) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_COLLECTIVES
#undef WEFT_VECTOR_COLLECTIVES
#else
#define WEFT_VECTOR_COLLECTIVES
#endif

#include "sim/isa/semantics/atomics.h"
#include "sim/isa/semantics/vector_reals.h"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {

/// As `each_slice`, for steps that read other lanes of the first source, which may be the result
/// too.
template <PredicateBits (*Step)(const Slice&, const Lanes& low, const Lanes& high)>
void each_slice_across(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const Located located(registers, instruction);
  const Lanes low = registers[instruction.sources[0]];
  const Lanes high = registers[instruction.sources[kUpperWords]];
  LaneMask holds = 0;
  for (unsigned first = 0; first < kWarpSize; first += hn::MaxLanes(kWords)) {
    holds |= Step({located, instruction, lanes, first}, low, high).first;
  }
  registers.set_predicate(instruction.predicate_results[0], holds, lanes);
}

HWY_INLINE PredicateBits shuffle(const Slice& in, const Lanes& values, const Lanes& /*high*/) {
  const Words lane = hn::Iota(kWords, in.first);
  const Words distance = in.word(1) & all(31);
  const Words segment = hn::ShiftRight<8>(in.word(2)) & all(31);
  const Words bound = blend_bits(segment, lane, in.word(2) & all(31));
  Words source = lane ^ distance;
  switch (in.instruction.shuffle_mode) {
    case ShuffleMode::Index: source = blend_bits(segment, lane, distance); break;
    case ShuffleMode::Up: source = lane - distance; break;
    case ShuffleMode::Down: source = lane + distance; break;
    default: break;
  }
  const Flags is_beyond = in.instruction.shuffle_mode == ShuffleMode::Up
                              ? signed_less(source, bound)
                              : signed_less(bound, source);
  source = hn::IfThenElse(is_beyond, lane, source);
  const auto within = hn::IndicesFromVec(kWords, source & all(hn::MaxLanes(kWords) - 1));
  Words result = hn::Zero(kWords);
  for (unsigned first = 0; first < kWarpSize; first += hn::MaxLanes(kWords)) {
    result = hn::IfThenElse(source < all(first), result,
                            hn::TableLookupLanes(hn::Load(kWords, &values[first]), within));
  }
  in.write(result);
  return {in.mask_of(hn::Not(is_beyond))};
}

HWY_INLINE PredicateBits match(const Slice& in, const Lanes& low, const Lanes& high) {
  const Words own_low = hn::Load(kWords, &low[in.first]);
  const Words own_high = hn::Load(kWords, &high[in.first]);
  Words same = hn::Zero(kWords);
  HWY_UNROLL(32)
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    same = hn::IfThenElse(hn::And(own_low == all(low[lane]), own_high == all(high[lane])),
                          same | all(1U << lane), same);
  }
  same = same & all(in.lanes);
  const Flags all_agree = same == all(in.lanes);
  in.write(in.instruction.quorum == Quorum::All ? hn::IfThenElseZero(all_agree, same) : same);
  return {in.mask_of(all_agree)};
}

/// A whole warp's is a loop that the compiler makes into vector code.
inline void reduce(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  if (lanes != kAllLanes) {
    return scalar_form(instruction.operation)(registers, instruction, lanes);
  }
  const Lanes& values = registers[instruction.sources[0]];
  const std::uint32_t bias = instruction.modifiers.is_signed ? kSignBit : 0;
  std::uint32_t sum = 0;
  std::uint32_t least = ~0U;
  std::uint32_t most = 0;
  std::uint32_t in_all = ~0U;
  std::uint32_t in_any = 0;
  std::uint32_t parity = 0;
  for (const std::uint32_t value : values) {
    sum += value;
    least = std::min(least, value ^ bias);
    most = std::max(most, value ^ bias);
    in_all &= value;
    in_any |= value;
    parity ^= value;
  }
  Lanes& result = registers.row(instruction.result);
  switch (instruction.atomic_kind) {
    case AtomicKind::Add: return result.fill(sum);
    case AtomicKind::Minimum: return result.fill(least ^ bias);
    case AtomicKind::Maximum: return result.fill(most ^ bias);
    case AtomicKind::And: return result.fill(in_all);
    case AtomicKind::Or: return result.fill(in_any);
    default: return result.fill(parity);
  }
}

inline Compute collective_for(const Instruction& instruction) {
  switch (instruction.operation) {
    case Operation::Shuffle: return each_slice_across<shuffle>;
    case Operation::Match: return each_slice_across<match>;
    case Operation::Reduce: return reduce;
    default: return nullptr;
  }
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
