// Highway compiles this file once per instruction set, by including it again.
#include "sim/isa/warp/access_forms.h"

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/isa/warp/access_forms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/isa/warp/vector_offsets.h"

HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {
namespace {

using namespace offsets;

constexpr hn::CappedTag<std::uint64_t, kWarpSize> kAddresses;
constexpr hn::Rebind<std::uint32_t, decltype(kAddresses)> kHalves;
constexpr unsigned kAddressesAtOnce = hn::MaxLanes(kAddresses);

void wide_addresses(const Lanes& low, const Lanes& high, std::uint64_t common,
                    MemoryAccess& access) {
  for (unsigned first = 0; first < kWarpSize; first += kAddressesAtOnce) {
    const auto lower = hn::PromoteTo(kAddresses, hn::Load(kHalves, &low[first]));
    const auto upper = hn::PromoteTo(kAddresses, hn::Load(kHalves, &high[first]));
    hn::StoreU((hn::ShiftLeft<32>(upper) | lower) + hn::Set(kAddresses, common), kAddresses,
               &access.addresses[first]);
  }
}

void narrow_addresses(const Lanes& low, unsigned shift, std::uint32_t common,
                      MemoryAccess& access) {
  for (unsigned first = 0; first < kWarpSize; first += kAddressesAtOnce) {
    const auto own = hn::ShiftLeftSame(hn::Load(kHalves, &low[first]), static_cast<int>(shift));
    hn::StoreU(hn::PromoteTo(kAddresses, own + hn::Set(kHalves, common)), kAddresses,
               &access.addresses[first]);
  }
}

bool all_within(const MemoryAccess& access, std::uint64_t start, std::uint64_t size) {
  if (access.lanes == 0) {
    return true;
  }
  // Without branches: an offset outside the range sets the top bit of one of the two differences.
  const auto last = hn::Set(kAddresses, size - access.bytes);
  auto differences = last;
  auto address_bits = hn::Zero(kAddresses);
  for (unsigned first = 0; first < kWarpSize; first += kAddressesAtOnce) {
    auto address = hn::LoadU(kAddresses, &access.addresses[first]);
    if (HWY_UNLIKELY(access.lanes != kAllLanes)) {
      // The other lanes stand in for an active one.
      const std::uint64_t lanes = access.lanes >> first;
      address = hn::IfThenElse(
          hn::LoadMaskBits(kAddresses, reinterpret_cast<const std::uint8_t*>(&lanes)), address,
          hn::Set(kAddresses, access.addresses[lowest_lane(access.lanes)]));
    }
    const auto offset = address - hn::Set(kAddresses, start);
    differences = differences | offset | (last - offset);
    address_bits = address_bits | address;
  }
  const auto misaligned = address_bits & hn::Set(kAddresses, access.bytes - 1U);
  return hn::AllTrue(kAddresses,
                     (hn::ShiftRight<63>(differences) | misaligned) == hn::Zero(kAddresses));
}

struct Distances {
  Words low;
  Words high;
};

HWY_INLINE Distances distances_from(std::uint64_t origin, const MemoryAccess& access,
                                    unsigned first) {
#if HWY_TARGET == HWY_SCALAR
  const std::uint64_t distance = access.addresses[first] - origin;
  return {hn::Set(kData, static_cast<std::uint32_t>(distance)),
          hn::Set(kData, static_cast<std::uint32_t>(distance >> 32))};
#else
  const auto from = [&](unsigned lane) HWY_ATTR {
    return hn::BitCast(
        kData, hn::LoadU(kAddresses, &access.addresses[lane]) - hn::Set(kAddresses, origin));
  };
  const Words lower = from(first);
  const Words upper = from(first + kAddressesAtOnce);
  return {hn::ConcatEven(kData, upper, lower), hn::ConcatOdd(kData, upper, lower)};
#endif
}

template <unsigned Count>
HWY_INLINE void load_words_from_line(Lanes* rows, LaneMask lanes, const LineOffsets& offsets,
                                     const std::byte* line) {
  constexpr hn::Rebind<std::uint8_t, decltype(kData)> kOffsets;
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    load_slice<Count>(rows, lanes, first,
                      hn::PromoteTo(kData, hn::LoadU(kOffsets, &offsets[first])), line);
  }
}

void load_from_line(const LoadTarget& target, LaneMask lanes, const LineOffsets& offsets,
                    const std::byte* line) {
  switch (target.bytes) {
    case 4: return load_words_from_line<1>(target.data, lanes, offsets, line);
    case 8: return load_words_from_line<2>(target.data, lanes, offsets, line);
    default: return load_words_from_line<4>(target.data, lanes, offsets, line);
  }
}

HWY_INLINE Words far_unless_zero(Words upper, Words offset) {
  return hn::IfThenElse(upper == hn::Zero(kData), offset, all(~0U));
}

template <bool Loads, unsigned Count>
HWY_INLINE bool move(const LoadTarget& registers, LaneMask lanes, const Offsets& offsets,
                     const PlacedBytes& place) {
  return Loads ? load<Count>(registers, lanes, offsets, place)
               : store<Count>({registers.data, registers.bytes}, lanes, offsets, place);
}

template <bool Loads>
bool move_within(const MemoryAccess& access, const PlacedBytes& place) {
  Offsets offsets;
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const auto [low, high] = distances_from(place.start, access, first);
    offsets.from(first) = far_unless_zero(high, low);
  }
  switch (access.bytes) {
    case 4: return move<Loads, 1>(access.target(), access.lanes, offsets, place);
    case 8: return move<Loads, 2>(access.target(), access.lanes, offsets, place);
    case 16: return move<Loads, 4>(access.target(), access.lanes, offsets, place);
    default: return move<Loads, 0>(access.target(), access.lanes, offsets, place);
  }
}

template <bool Loads, bool IsWide, unsigned Count>
bool move_directly(Registers& registers, const Instruction& instruction, LaneMask lanes,
                   const PlacedBytes& place) {
  const std::uint64_t origin = place.start - common_address(registers, instruction, lanes);
  const Words origin_low = all(static_cast<std::uint32_t>(origin));
  const Lanes& low = registers[instruction.sources[0]];
  Offsets offsets;
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const Words own = hn::Load(kData, &low[first]);
    if constexpr (IsWide) {
      const Words upper = hn::Load(kData, &registers[instruction.sources[1]][first]) -
                          all(static_cast<std::uint32_t>(origin >> 32)) +
                          hn::VecFromMask(kData, own < origin_low);
      offsets.from(first) = far_unless_zero(upper, own - origin_low);
    } else {
      offsets.from(first) = hn::ShiftLeftSame(own, instruction.address_shift) - origin_low;
    }
  }
  const LoadTarget data{
      Loads ? &registers.row(instruction.result) : registers.stored(instruction.stored),
      Count != 0 ? std::uint8_t{4 * Count} : instruction.access_bytes,
      instruction.modifiers.is_signed};
  return move<Loads, Count>(data, lanes, offsets, place);
}

template <bool Loads, bool IsWide>
DirectAccess direct_access_of(unsigned bytes) {
  switch (bytes) {
    case 4: return move_directly<Loads, IsWide, 1>;
    case 8: return move_directly<Loads, IsWide, 2>;
    case 16: return move_directly<Loads, IsWide, 4>;
    default: return move_directly<Loads, IsWide, 0>;
  }
}

DirectAccess direct_access(const Instruction& instruction) {
  const unsigned bytes = instruction.access_bytes;
  const bool is_wide = instruction.space == Space::Global;
  if (instruction.operation == Operation::Load) {
    return is_wide ? direct_access_of<true, true>(bytes) : direct_access_of<true, false>(bytes);
  }
  return is_wide ? direct_access_of<false, true>(bytes) : direct_access_of<false, false>(bytes);
}

void outline(const MemoryAccess& access, std::uint64_t origin, AccessOutline& result) {
  const LaneMask lanes = access.lanes;
  const Words first_offset =
      hn::Set(kData, static_cast<std::uint32_t>(access.addresses[0] - origin));
  Words sum = hn::Zero(kData);
  Words lost = sum;
  Words out_of_turn = sum;
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const auto [low, high] = distances_from(origin, access, first);
    const auto is_active = flags_of(lanes, first);
    const Words lane = hn::Iota(kData, first);
    // Up to 1 GiB either way, the sum has neither upper word nor top bit.
    const Words raised = low + hn::Set(kData, 1U << 30);
    const Words upper = high - hn::VecFromMask(kData, raised < low);
    lost = lost | hn::IfThenElseZero(is_active, upper | hn::ShiftRight<31>(raised));
    out_of_turn = out_of_turn | ((low - hn::ShiftLeft<2>(lane)) ^ first_offset);
    const Words offsets = hn::IfThenElse(is_active, low, hn::Set(kData, AccessOutline::kNoLane));
    hn::Store(offsets, kData, &result.offsets[first]);
    sum = sum + (offsets ^ hn::ShiftRight<15>(offsets)) *
                    (hn::Set(kData, 0x9e37'79b1) ^ (lane * hn::Set(kData, 0x85eb'ca6a)));
  }
  // AVX-512 adds lanes up as signed numbers, which must not overflow.
  result.hash = hn::GetLane(hn::SumOfLanes(kData, hn::ShiftRight<5>(sum))) << 5;
  result.is_exact = hn::AllTrue(kData, lost == hn::Zero(kData));
  result.takes_banks_in_turn =
      lanes == kAllLanes &&
      hn::AllTrue(kData, (out_of_turn & hn::Set(kData, sizeof(Lanes) - 4)) == hn::Zero(kData));
}

}  // namespace

const AccessForms& access_forms_for_target() {
  static constexpr AccessForms kForms{
      wide_addresses,     narrow_addresses, all_within,     move_within<true>,
      move_within<false>, direct_access,    load_from_line, outline};
  return kForms;
}

}  // namespace weft::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::isa {

HWY_EXPORT(access_forms_for_target);

const AccessForms& access_forms() { return HWY_DYNAMIC_DISPATCH(access_forms_for_target)(); }

}  // namespace weft::isa
#endif
