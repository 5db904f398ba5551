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

}  // namespace

const AccessForms& access_forms_for_target() {
  static constexpr AccessForms kForms{wide_addresses, narrow_addresses, all_within, load, store};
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
