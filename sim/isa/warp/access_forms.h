// The work on all lanes of an access at once, in host vector instructions.
#pragma once

#include <span>

#include "sim/isa/warp/memory_access.h"

namespace weft::isa {

/// Finds a lane's place among the bytes from the address `start` on. A lambda in code for one
/// instruction set could not be inlined into `MemoryAccess`, which is for all.
template <class Byte>
struct InBytes {
  const MemoryAccess& access;
  std::uint64_t start;
  Byte* bytes;

  Byte* operator()(unsigned lane) const { return bytes + (access.addresses[lane] - start); }
};

/// Each lane's distance from the start of 128 bytes.
using LineOffsets = std::array<std::uint8_t, kWarpSize>;

/// How an access's lanes lie to each other.
struct AccessOutline {
  static constexpr std::uint32_t kNoLane = 0x8000'0000;

  Lanes offsets;       ///< From a given address, in either direction.
  std::uint32_t hash;  ///< Of those.
  bool is_exact;       ///< Whether they all fit in their words.
  /// Whether all lanes take part, each in the word after its neighbour's, in whatever 128 bytes.
  bool takes_banks_in_turn;
};

struct AccessForms {
  /// Sets every lane's address to `high:low + common`.
  void (*wide_addresses)(const Lanes& low, const Lanes& high, std::uint64_t common,
                         MemoryAccess& access);
  /// Sets every lane's address to `(low << shift) + common`, in 32 bits.
  void (*narrow_addresses)(const Lanes& low, unsigned shift, std::uint32_t common,
                           MemoryAccess& access);
  /// Whether every active lane's access is aligned and lies in the `size` bytes from `start`.
  bool (*all_within)(const MemoryAccess& access, std::uint64_t start, std::uint64_t size);
  /// As `MemoryAccess::load` and `store`, where `bytes` are those from the address `start` on, and
  /// hold all that the access touches.
  void (*load)(const MemoryAccess& access, std::uint64_t start, const std::byte* bytes);
  void (*store)(const MemoryAccess& access, std::uint64_t start, std::byte* bytes);
  /// `all_within`, and if so `load`. If not, some of the lanes may have been loaded.
  bool (*load_within)(const MemoryAccess& access, std::uint64_t start,
                      std::span<const std::byte> bytes);
  /// As `LoadTarget::load`, from 128 bytes, for items of a word or more.
  void (*load_from_line)(const LoadTarget& target, LaneMask lanes, const LineOffsets& offsets,
                         const std::byte* line);
  void (*outline)(const MemoryAccess& access, std::uint64_t origin, AccessOutline& outline);
};

/// The best that this processor has.
const AccessForms& access_forms();

}  // namespace weft::isa
