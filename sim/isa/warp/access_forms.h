// The work on all lanes of an access at once, in host vector instructions.
#pragma once

#include <span>
#include <stdexcept>

#include "sim/isa/semantics/registers.h"
#include "sim/isa/warp/memory_access.h"

namespace weft::isa {

/// Bytes of this process, and the address by which a kernel knows the first.
struct PlacedBytes {
  std::uint64_t start = 0;
  std::span<std::byte> bytes;

  [[nodiscard]] bool holds(std::uint64_t address) const { return address - start < bytes.size(); }
};

/// Finds a lane's place. A lambda in code for one instruction set could not be inlined into
/// `LoadTarget`, which is for all.
struct AtOffsets {
  const Lanes& offsets;
  std::byte* bytes;

  std::byte* operator()(unsigned lane) const { return bytes + offsets[lane]; }
};

/// Does a whole load or store, from its address registers to its bytes. Returns false, to no
/// effect, if any lane is misaligned or lies elsewhere.
using DirectAccess = bool (*)(Registers&, const Instruction&, LaneMask, const PlacedBytes&);

/// What all of some lanes add to their own part of an address.
inline std::uint64_t common_address(const Registers& registers, const Instruction& instruction,
                                    LaneMask lanes) {
  const unsigned lane = lowest_lane(lanes);
  return (std::uint64_t{registers[instruction.sources[3]][lane]} << 32 |
          registers[instruction.sources[2]][lane]) +
         static_cast<std::uint64_t>(instruction.address_offset);
}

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
  /// If `all_within` the first GiB of these bytes, they load or store, and return true.
  bool (*load_within)(const MemoryAccess& access, const PlacedBytes& place);
  bool (*store_within)(const MemoryAccess& access, const PlacedBytes& place);
  /// For a load into registers or a store from them.
  DirectAccess (*direct_access)(const Instruction& instruction);
  /// As `LoadTarget::load`, from 128 bytes, for items of a word or more.
  void (*load_from_line)(const LoadTarget& target, LaneMask lanes, const LineOffsets& offsets,
                         const std::byte* line);
  void (*outline)(const MemoryAccess& access, std::uint64_t origin, AccessOutline& outline);

  // For accesses that are known to lie there.
  void load_checked(const MemoryAccess& access, const PlacedBytes& place) const {
    require(load_within(access, place));
  }
  void store_checked(const MemoryAccess& access, const PlacedBytes& place) const {
    require(store_within(access, place));
  }

 private:
  static void require(bool has_moved) {
    if (!has_moved) {
      throw std::logic_error("an access that was checked has missed its memory");
    }
  }
};

/// The best that this processor has.
const AccessForms& access_forms();

}  // namespace weft::isa
