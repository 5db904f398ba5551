// Loads and stores at 32-bit offsets, in host vector instructions.
// Highway includes this file once for each instruction set, which the guard allows.
#if defined(WEFT_VECTOR_OFFSETS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_VECTOR_OFFSETS
#undef WEFT_VECTOR_OFFSETS
#else
#define WEFT_VECTOR_OFFSETS
#endif

#include <hwy/highway.h>

#include "sim/isa/warp/access_forms.h"

HWY_BEFORE_NAMESPACE();
namespace weft::isa::HWY_NAMESPACE::offsets {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint32_t, kWarpSize> kData;
constexpr unsigned kWordsAtOnce = hn::MaxLanes(kData);
using Words = hn::Vec<decltype(kData)>;

/// Each lane's distance from the start of some bytes. One that is far off has its top bit.
class Offsets {
 public:
  HWY_INLINE Words& from(unsigned first) { return slices_[first / kWordsAtOnce]; }
  [[nodiscard]] HWY_INLINE Words from(unsigned first) const {
    return slices_[first / kWordsAtOnce];
  }
  HWY_INLINE void list(Lanes& all) const {
    for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
      hn::Store(from(first), kData, &all[first]);
    }
  }

 private:
  std::array<Words, kWarpSize / kWordsAtOnce> slices_;
};

HWY_INLINE Words all(std::uint32_t value) { return hn::Set(kData, value); }

HWY_INLINE auto flags_of(LaneMask lanes, unsigned first) {
  const std::uint64_t bits = lanes >> first;
  return hn::LoadMaskBits(kData, reinterpret_cast<const std::uint8_t*>(&bits));
}

HWY_INLINE LaneMask lanes_of(hn::Mask<decltype(kData)> flags, unsigned first) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kData, flags, reinterpret_cast<std::uint8_t*>(&bits));
  return static_cast<LaneMask>(bits << first);
}

HWY_INLINE std::uint32_t size_of(const PlacedBytes& place) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(place.bytes.size(), 1U << 30));
}

HWY_INLINE bool all_fit(const Offsets& offsets, LaneMask lanes, unsigned item_bytes,
                        const PlacedBytes& place) {
  // An offset outside sets the top bit of itself, or of its distance from the last.
  const Words last = all(size_of(place) - item_bytes);
  const Words start = all(static_cast<std::uint32_t>(place.start));
  LaneMask fitting = 0;
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const Words offset = offsets.from(first);
    const Words faults = hn::ShiftRight<31>(offset | (last - offset) | last) |
                         ((start + offset) & all(item_bytes - 1));
    fitting |= lanes_of(faults == hn::Zero(kData), first);
  }
  return (lanes & ~fitting) == 0;
}

/// Where the lanes' words lie, if all take part, fit, and each follows the one before. Else null.
template <unsigned Count>
HWY_INLINE std::uint32_t* one_run(const Offsets& offsets, LaneMask lanes,
                                  const PlacedBytes& place) {
  constexpr unsigned kItemBytes = 4 * Count;
  const std::uint32_t start = hn::GetLane(offsets.from(0));
  Words differences = hn::Zero(kData);
  for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const Words steps = hn::ShiftLeft<std::countr_zero(kItemBytes)>(hn::Iota(kData, first));
    differences = differences | (offsets.from(first) ^ (all(start) + steps));
  }
  const bool is_run = hn::AllTrue(kData, differences == hn::Zero(kData)) && lanes == kAllLanes &&
                      std::uint64_t{start} + sizeof(Lanes) * Count <= size_of(place) &&
                      (place.start + start) % kItemBytes == 0;
  return is_run ? reinterpret_cast<std::uint32_t*>(&place.bytes[start]) : nullptr;
}

template <unsigned Count>
HWY_INLINE void load_run(Lanes* rows, const std::uint32_t* run) {
  for (std::size_t first = 0; first < kWarpSize; first += kWordsAtOnce) {
    std::array<Words, Count> words;
    if constexpr (Count == 1) {
      words[0] = hn::LoadU(kData, run + first);
    } else if constexpr (Count == 2) {
      hn::LoadInterleaved2(kData, run + 2 * first, words[0], words[1]);
    } else {
      hn::LoadInterleaved4(kData, run + 4 * first, words[0], words[1], words[2], words[3]);
    }
    for (unsigned word = 0; word < Count; ++word) {
      hn::Store(words[word], kData, &rows[word][first]);
    }
  }
}

template <unsigned Count>
HWY_INLINE void store_run(const Lanes* rows, std::uint32_t* run) {
  for (std::size_t first = 0; first < kWarpSize; first += kWordsAtOnce) {
    const auto word = [&](unsigned row) HWY_ATTR { return hn::Load(kData, &rows[row][first]); };
    if constexpr (Count == 1) {
      hn::StoreU(word(0), kData, run + first);
    } else if constexpr (Count == 2) {
      hn::StoreInterleaved2(word(0), word(1), kData, run + 2 * first);
    } else {
      hn::StoreInterleaved4(word(0), word(1), word(2), word(3), kData, run + 4 * first);
    }
  }
}

/// Fills one vector of each of so many rows from 32 words, by shuffles.
template <unsigned Count>
HWY_INLINE void load_slice(Lanes* rows, LaneMask lanes, unsigned first, Words offsets,
                           const std::byte* line) {
  const auto* const words = reinterpret_cast<const std::uint32_t*>(line);
  const Words within = all(kWordsAtOnce - 1);
  for (unsigned word = 0; word < Count; ++word) {
    const Words index = hn::ShiftRight<2>(offsets) + all(word);
    const auto places = hn::IndicesFromVec(kData, index & within);
    Words found = hn::TableLookupLanes(hn::LoadU(kData, words), places);
    for (unsigned part = kWordsAtOnce; part < kWarpSize; part += kWordsAtOnce) {
      found = hn::IfThenElse(hn::AndNot(within, index) == all(part),
                             hn::TableLookupLanes(hn::LoadU(kData, words + part), places), found);
    }
    std::uint32_t* const row = &rows[word][first];
    if (lanes != kAllLanes) {
      found = hn::IfThenElse(flags_of(lanes, first), found, hn::Load(kData, row));
    }
    hn::Store(found, kData, row);
  }
}

/// Most accesses keep to one or two stretches of 128 bytes. Returns the lanes that lie elsewhere.
template <unsigned Count>
HWY_INLINE LaneMask load_stretches(Lanes* rows, LaneMask left, const Offsets& offsets,
                                   const Lanes& listed, const PlacedBytes& place) {
  constexpr int kFewestLanes = kWarpSize / 2;
  constexpr std::uint32_t kStretch = sizeof(Lanes);
  const Words beyond = all(~(kStretch - 4 * Count));
  while (left != 0 && size_of(place) >= kStretch) {
    const std::uint32_t origin = std::min(listed[lowest_lane(left)], size_of(place) - kStretch);
    LaneMask near = 0;
    for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
      near |= lanes_of(((offsets.from(first) - all(origin)) & beyond) == hn::Zero(kData), first);
    }
    near &= left;
    if (near != left && std::popcount(near) < kFewestLanes) {
      break;
    }
    for (unsigned first = 0; first < kWarpSize; first += kWordsAtOnce) {
      load_slice<Count>(rows, near, first, offsets.from(first) - all(origin), &place.bytes[origin]);
    }
    left &= ~near;
  }
  return left;
}

[[gnu::noinline]] HWY_FLATTEN inline void load_each(LoadTarget target, LaneMask lanes,
                                                    AtOffsets at) {
  target.load(lanes, at);
}

[[gnu::noinline]] HWY_FLATTEN inline void store_each(StoreSource source, LaneMask lanes,
                                                     AtOffsets at) {
  source.store(lanes, at);
}

// In these two, `Count` is the whole words of an item.

template <unsigned Count>
HWY_INLINE bool load(LoadTarget target, LaneMask lanes, const Offsets& offsets,
                     const PlacedBytes& place) {
  if constexpr (Count != 0) {
    if (const std::uint32_t* run = one_run<Count>(offsets, lanes, place)) {
      load_run<Count>(target.data, run);
      return true;
    }
  }
  if (!all_fit(offsets, lanes, target.bytes, place)) {
    return false;
  }
  Lanes listed;
  offsets.list(listed);
  if constexpr (Count != 0) {
    lanes = load_stretches<Count>(target.data, lanes, offsets, listed, place);
  }
  if (lanes != 0) {
    load_each(target, lanes, {listed, place.bytes.data()});
  }
  return true;
}

template <unsigned Count>
HWY_INLINE bool store(StoreSource source, LaneMask lanes, const Offsets& offsets,
                      const PlacedBytes& place) {
  if constexpr (Count != 0) {
    if (std::uint32_t* run = one_run<Count>(offsets, lanes, place)) {
      store_run<Count>(source.data, run);
      return true;
    }
  }
  if (!all_fit(offsets, lanes, source.bytes, place)) {
    return false;
  }
  Lanes listed;
  offsets.list(listed);
  store_each(source, lanes, {listed, place.bytes.data()});
  return true;
}

}  // namespace weft::isa::HWY_NAMESPACE::offsets
HWY_AFTER_NAMESPACE();

#endif
