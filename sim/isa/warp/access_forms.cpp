// Highway compiles this file once per instruction set, by including it again.
#include "sim/isa/warp/access_forms.h"

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/isa/warp/access_forms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint64_t, kWarpSize> kAddresses;
constexpr hn::Rebind<std::uint32_t, decltype(kAddresses)> kHalves;
constexpr hn::CappedTag<std::uint32_t, kWarpSize> kData;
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

/// Whether all lanes take part, with one word or four each, and each follows the one before.
HWY_INLINE bool is_one_run(const MemoryAccess& access) {
  if (access.lanes != kAllLanes || (access.bytes != 4 && access.bytes != 16) ||
      access.addresses.back() - access.addresses.front() !=
          std::uint64_t{kWarpSize - 1} * access.bytes) {
    return false;
  }
  const int shift = std::countr_zero(access.bytes);
  auto differences = hn::Zero(kAddresses);
  for (unsigned first = 0; first < kWarpSize; first += kAddressesAtOnce) {
    const auto expected = hn::Set(kAddresses, access.addresses.front()) +
                          hn::ShiftLeftSame(hn::Iota(kAddresses, first), shift);
    differences = differences | (expected ^ hn::LoadU(kAddresses, &access.addresses[first]));
  }
  return hn::AllTrue(kAddresses, differences == hn::Zero(kAddresses));
}

HWY_FLATTEN void load(const MemoryAccess& access, std::uint64_t start, const std::byte* bytes) {
  Lanes* const rows = access.data;
  if (!is_one_run(access)) {
    access.target().load(access.lanes, InBytes<const std::byte>{access, start, bytes});
    return;
  }
  const std::byte* const run = bytes + (access.addresses.front() - start);
  if (access.bytes == 4) {
    std::memcpy(rows->data(), run, sizeof(Lanes));
    return;
  }
  for (std::size_t first = 0; first < kWarpSize; first += hn::MaxLanes(kData)) {
    std::array<hn::Vec<decltype(kData)>, 4> words;
    hn::LoadInterleaved4(kData, reinterpret_cast<const std::uint32_t*>(run) + 4 * first, words[0],
                         words[1], words[2], words[3]);
    for (unsigned word = 0; word < 4; ++word) {
      hn::Store(words[word], kData, &rows[word][first]);
    }
  }
}

HWY_FLATTEN void store(const MemoryAccess& access, std::uint64_t start, std::byte* bytes) {
  const Lanes* const rows = access.data;
  if (!is_one_run(access)) {
    access.store(access.lanes, InBytes<std::byte>{access, start, bytes});
    return;
  }
  std::byte* const run = bytes + (access.addresses.front() - start);
  if (access.bytes == 4) {
    std::memcpy(run, rows->data(), sizeof(Lanes));
    return;
  }
  for (std::size_t first = 0; first < kWarpSize; first += hn::MaxLanes(kData)) {
    hn::StoreInterleaved4(hn::Load(kData, &rows[0][first]), hn::Load(kData, &rows[1][first]),
                          hn::Load(kData, &rows[2][first]), hn::Load(kData, &rows[3][first]), kData,
                          reinterpret_cast<std::uint32_t*>(run) + 4 * first);
  }
}

constexpr unsigned kWordsAtOnce = hn::MaxLanes(kData);
using Words = hn::Vec<decltype(kData)>;

HWY_INLINE auto flags_of(LaneMask lanes, unsigned first) {
  const std::uint64_t bits = lanes >> first;
  return hn::LoadMaskBits(kData, reinterpret_cast<const std::uint8_t*>(&bits));
}

HWY_INLINE LaneMask lanes_of(hn::Mask<decltype(kData)> flags, unsigned first) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kData, flags, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<LaneMask>(bits << first);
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

/// Fills one vector of each of so many rows from 32 words, by shuffles.
template <unsigned Count>
HWY_INLINE void load_slice(Lanes* rows, LaneMask lanes, unsigned first, Words offsets,
                           const std::byte* line) {
  const auto* const words = reinterpret_cast<const std::uint32_t*>(line);
  const Words within = hn::Set(kData, kWordsAtOnce - 1);
  for (unsigned word = 0; word < Count; ++word) {
    const Words index = hn::ShiftRight<2>(offsets) + hn::Set(kData, word);
    const auto places = hn::IndicesFromVec(kData, index & within);
    Words found = hn::TableLookupLanes(hn::LoadU(kData, words), places);
    for (unsigned part = kWordsAtOnce; part < kWarpSize; part += kWordsAtOnce) {
      found = hn::IfThenElse(hn::AndNot(within, index) == hn::Set(kData, part),
                             hn::TableLookupLanes(hn::LoadU(kData, words + part), places), found);
    }
    std::uint32_t* const row = &rows[word][first];
    if (lanes != kAllLanes) {
      found = hn::IfThenElse(flags_of(lanes, first), found, hn::Load(kData, row));
    }
    hn::Store(found, kData, row);
  }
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

/// Most accesses keep to one or two stretches of 128 bytes. Returns whether that has served all.
template <unsigned Count>
HWY_INLINE bool load_from_stretches(const MemoryAccess& access, std::uint64_t start,
                                    std::span<const std::byte> bytes) {
  constexpr int kFewestLanes = kWarpSize / 2;
  constexpr std::uint32_t kItemBytes = 4 * Count;
  Lanes* const rows = access.data;
  const Words beyond = hn::Set(kData, ~(std::uint32_t{sizeof(Lanes)} - kItemBytes));
  for (LaneMask left = access.lanes; left != 0;) {
    const std::uint64_t lowest = access.addresses[left == kAllLanes ? 0 : lowest_lane(left)];
    const std::uint64_t origin =
        std::min(lowest, start + bytes.size() - sizeof(Lanes)) & ~std::uint64_t{kItemBytes - 1};
    if (origin < start) {
      return false;
    }
    std::array<Words, kWarpSize / kWordsAtOnce> offsets;
    LaneMask near = 0;
    for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
      const auto [low, high] = distances_from(origin, access, first);
      offsets[first / kWordsAtOnce] = low;
      near |= lanes_of(((low & beyond) | high) == hn::Zero(kData), first);
    }
    const auto load_lanes = [&](LaneMask lanes) HWY_ATTR {
      for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
        load_slice<Count>(rows, lanes, first, offsets[first / kWordsAtOnce],
                          &bytes[origin - start]);
      }
    };
    if ((near & left) == kAllLanes) {
      load_lanes(kAllLanes);
      return true;
    }
    if ((left & ~near) != 0 && std::popcount(near & left) < kFewestLanes) {
      return false;
    }
    load_lanes(near & left);
    left &= ~near;
  }
  return true;
}

[[gnu::noinline]] bool load_from_anywhere(const MemoryAccess& access, std::uint64_t start,
                                          std::span<const std::byte> bytes) {
  if (!all_within(access, start, bytes.size())) {
    return false;
  }
  load(access, start, bytes.data());
  return true;
}

HWY_FLATTEN bool load_within(const MemoryAccess& access, std::uint64_t start,
                             std::span<const std::byte> bytes) {
  const unsigned size = bytes.size() >= sizeof(Lanes) ? access.bytes : 0;
  return (size == 4 && load_from_stretches<1>(access, start, bytes)) ||
         (size == 8 && load_from_stretches<2>(access, start, bytes)) ||
         (size == 16 && load_from_stretches<4>(access, start, bytes)) ||
         load_from_anywhere(access, start, bytes);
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
  result.hash = hn::GetLane(hn::SumOfLanes(kData, sum));
  result.is_exact = hn::AllTrue(kData, lost == hn::Zero(kData));
  result.takes_banks_in_turn =
      lanes == kAllLanes &&
      hn::AllTrue(kData, (out_of_turn & hn::Set(kData, sizeof(Lanes) - 4)) == hn::Zero(kData));
}

}  // namespace

const AccessForms& access_forms_for_target() {
  static constexpr AccessForms kForms{wide_addresses, narrow_addresses, all_within,     load,
                                      store,          load_within,      load_from_line, outline};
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
