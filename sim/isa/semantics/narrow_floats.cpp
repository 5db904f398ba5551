#include "sim/isa/semantics/narrow_floats.h"

#include "sim/isa/semantics/float_lane.h"

namespace weft::isa {
namespace {

/// It saturates.
std::uint64_t pack_byte(const Instruction& instruction, Real value) {
  const ElementTraits& type = traits_of(instruction.matrix.a);
  if (value.kind == Real::kNan) {
    return type.sign() - 1;
  }
  if (value.negative && instruction.modifiers.rectifies) {
    return 0;
  }
  const std::uint64_t sign = std::exchange(value.negative, false) ? type.sign() : 0;
  value.exponent -= type.has_infinity() ? 0 : kExtraBiasOfWiderE4m3;
  const Layout layout = type.has_infinity() ? Layout{8, true, type.fraction_bits} : kWiderE4m3;
  return sign | std::min(pack_float(layout, value, Rounding::NearestEven), type.not_finite() - 1);
}

LaneResult pack_narrow_floats(const LaneInputs& in) {
  const bool of_halves = in.instruction.modifiers.halves;
  return {in.word(2) << 16 | pack_byte(in.instruction, real_in(in, 0, of_halves ? 1 : 0)) << 8 |
          pack_byte(in.instruction, real_in(in, of_halves ? 0 : 1))};
}

using HalvesOfBytes = std::array<std::uint16_t, 256>;

HalvesOfBytes halves_of(Element element) {
  HalvesOfBytes halves{};
  for (unsigned byte = 0; byte < halves.size(); ++byte) {
    halves[byte] = static_cast<std::uint16_t>(
        pack_float(layout_of(Format::F16), unpack(element, byte), Rounding::NearestEven));
  }
  return halves;
}

// On sm_90, each product of bytes by one warp takes a dozen of these.
void widen_narrow_floats(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  static const std::array kHalves{halves_of(Element::E4m3), halves_of(Element::E5m2)};
  const HalvesOfBytes& halves = kHalves[instruction.matrix.a == Element::E4m3 ? 0 : 1];
  const std::uint32_t greatest = instruction.modifiers.rectifies ? 0x7fff : 0xffff;
  const auto widen = [&](std::uint32_t byte) -> std::uint32_t {
    return halves[byte & 0xff] > greatest ? 0 : halves[byte & 0xff];
  };
  const Lanes& source = registers[instruction.sources[0]];
  Lanes& result = registers.row(instruction.result);
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t bytes = source[lane] >> instruction.parts[0][0];
    result[lane] = widen(bytes >> 8) << 16 | widen(bytes);
  });
}

void round_to_tf32(Registers& registers, const Instruction& instruction, LaneMask lanes) {
  constexpr unsigned kDropped = traits_of(Element::Tf32).ignored_bits();
  constexpr std::uint32_t kMagnitude = 0x7fff'ffff;
  constexpr std::uint32_t kInfinity = 0x7f80'0000;
  const Operand::Sign sign = instruction.sources[0].sign;
  const std::uint32_t kept = (sign & Operand::kAbsolute) != 0 ? kMagnitude : ~0U;
  const std::uint32_t flipped = (sign & Operand::kNegated) != 0 ? ~kMagnitude : 0;
  const std::uint32_t greatest = instruction.modifiers.rectifies ? kMagnitude : ~0U;
  const std::uint32_t rounds = instruction.rounding == Rounding::NearestEven ? ~0U : 0;
  const Lanes source = registers[instruction.sources[0]];
  Lanes& result = registers.row(instruction.result);
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t bits = (source[lane] & kept) ^ flipped;
    const std::uint32_t half = (1U << (kDropped - 1)) - 1 + (bits >> kDropped & 1);
    const std::uint32_t number = bits > greatest ? 0 : bits + (half & rounds);
    result[lane] = ((bits & kMagnitude) > kInfinity ? kMagnitude : number) >> kDropped << kDropped;
  });
}

}  // namespace

Real unpack(Element element, std::uint64_t bits) {
  const ElementTraits& type = traits_of(element);
  if (type.has_infinity()) {
    return unpack(Layout{type.bits - type.ignored_bits(), true, type.fraction_bits},
                  bits >> type.ignored_bits());
  }
  const std::uint64_t magnitude = bits & (type.sign() - 1);
  Real value = unpack(kWiderE4m3, magnitude);
  value.exponent += kExtraBiasOfWiderE4m3;
  value.negative = magnitude != bits;
  value.kind = magnitude == type.not_finite() ? Real::kNan : Real::kFinite;
  return value;
}

Compute narrow_float_form(Operation operation) {
  switch (operation) {
    case Operation::PackNarrowFloats: return each_lane<pack_narrow_floats>;
    case Operation::WidenNarrowFloats: return widen_narrow_floats;
    case Operation::RoundToTf32: return round_to_tf32;
    default: return nullptr;
  }
}

}  // namespace weft::isa
