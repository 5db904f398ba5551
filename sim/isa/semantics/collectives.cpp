// What the instructions that look across a warp's lanes mean. `lanes` take part, and is not empty.
#include "sim/isa/semantics/arithmetic.h"
#include "sim/isa/semantics/atomics.h"
#include "sim/isa/semantics/lane_function.h"
#include "sim/memory/address.h"

namespace weft::isa {
namespace {

void write_lanes(Lanes& row, std::uint32_t value, LaneMask lanes) {
  for_each_lane(lanes, [&](unsigned lane) { row[lane] = value; });
}

/// The lane to read from, if it lies within the bounds.
std::optional<unsigned> shuffle_source(ShuffleMode mode, int lane, std::uint32_t choice,
                                       std::uint32_t bounds) {
  // The lanes form segments. The bound is the last lane of one, or its first when reading upwards.
  const auto distance = static_cast<int>(choice & 31);
  const auto segment = static_cast<int>(bounds >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(bounds & 31) & ~segment);
  const std::array by_mode{(lane & segment) | (distance & ~segment), lane - distance,
                           lane + distance, lane ^ distance};
  const int source = by_mode[index_of(mode)];
  const bool is_within = mode == ShuffleMode::Up ? source >= bound : source <= bound;
  return is_within ? std::optional{static_cast<unsigned>(source)} : std::nullopt;
}

void shuffle(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const Lanes values = registers[instruction.sources[0]];
  const Lanes& choices = registers[instruction.sources[1]];
  const Lanes& bounds = registers[instruction.sources[2]];
  Lanes& result = registers.row(instruction.result);
  LaneMask within = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const auto source = shuffle_source(instruction.shuffle_mode, static_cast<int>(lane),
                                       choices[lane], bounds[lane]);
    result[lane] = values[source.value_or(lane)];
    within |= static_cast<LaneMask>(source.has_value()) << lane;
  });
  registers.set_predicate(instruction.predicate_results[0], within, lanes);
}

void vote(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const LaneMask ballot = registers[instruction.predicates[0]] & lanes;
  const std::array by_quorum{ballot == lanes, ballot != 0, ballot == lanes || ballot == 0};
  const LaneMask written = instruction.modifiers.uniform_results ? kAllLanes : lanes;
  write_lanes(registers.row(instruction.result), ballot, written);
  registers.set_predicate(instruction.predicate_results[0],
                          by_quorum[index_of(instruction.quorum)] ? kAllLanes : 0, written);
}

/// Those of `lanes` whose first source is the same as the lowest one's.
LaneMask same_as_lowest(const Registers& registers, const Instruction& instruction,
                        LaneMask lanes) {
  const auto value_in = [&](unsigned lane) {
    return LaneInputs{registers, instruction, lane}.wide(0);
  };
  const std::uint64_t wanted = value_in(lowest_lane(lanes));
  LaneMask same = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    same |= static_cast<LaneMask>(value_in(lane) == wanted) << lane;
  });
  return same;
}

void match(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const bool needs_all = instruction.quorum == Quorum::All;
  for (LaneMask left = lanes; left != 0;) {
    const LaneMask same = same_as_lowest(registers, instruction, left);
    write_lanes(registers.row(instruction.result), needs_all && same != lanes ? 0 : same, same);
    registers.set_predicate(instruction.predicate_results[0], same == lanes ? kAllLanes : 0, same);
    left &= ~same;
  }
}

void reduce(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  const Lanes& values = registers[instruction.sources[0]];
  const AtomicOperation step{instruction.atomic_kind, sizeof(std::uint32_t),
                             instruction.modifiers.is_signed};
  std::uint32_t total = values[lowest_lane(lanes)];
  for_each_bit(lanes & (lanes - 1), [&](unsigned lane) {
    apply(step, {values[lane]}, reinterpret_cast<std::byte*>(&total));
  });
  write_lanes(registers.row(instruction.result), total, kAllLanes);
}

void to_uniform(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  if (instruction.predicate_results[0] != kDiscardPredicate) {
    const LaneMask others = ~same_as_lowest(registers, instruction, lanes);
    registers.set_predicate(instruction.predicate_results[0],
                            others | registers[instruction.predicates[0]], lanes);
  }
  const std::uint32_t value = registers[instruction.sources[0]][lowest_lane(lanes)];
  write_lanes(registers.row(instruction.result), value, kAllLanes);
}

void elect(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  write_lanes(registers.row(instruction.result), lowest_lane(lanes), kAllLanes);
  registers.set_predicate(instruction.predicate_results[0], 1U << lowest_lane(lanes), lanes);
}

}  // namespace

Compute collective_form(Operation operation) {
  switch (operation) {
    case Operation::Shuffle: return shuffle;
    case Operation::Vote: return vote;
    case Operation::Match: return match;
    case Operation::Reduce: return reduce;
    case Operation::ToUniform: return to_uniform;
    case Operation::Elect: return elect;
    default: return nullptr;
  }
}

}  // namespace weft::isa
