#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "sim/isa/architecture.h"
#include "sim/isa/instruction.h"
#include "sim/isa/semantics/atomics.h"
#include "sim/isa/warp/cluster_barrier.h"

namespace weft::isa {

/// The space that a generic address lies in.
constexpr Space space_of(std::uint64_t address) {
  if (address >> 32 == kSharedWindow >> 32) {
    return Space::Shared;
  }
  return address >> 32 == kLocalWindow >> 32 ? Space::Local : Space::Global;
}

/// What a lane has in as many registers as `bytes` fill.
inline AtomicWord atomic_word_in(const Lanes* rows, unsigned lane, unsigned bytes) {
  AtomicWord joined = 0;
  for (unsigned word = bytes / 4; word > 0; --word) {
    joined = joined << 32 | rows[word - 1][lane];
  }
  return joined;
}

inline Joining joining_of(const Instruction& instruction) {
  const Joining how = instruction.modifiers.wide ? Joining::InSingles : Joining::InOwnType;
  return instruction.modifiers.joins ? how : Joining::None;
}

/// The registers that a load or an atomic fills.
struct LoadTarget {
  Lanes* data = nullptr;
  std::uint8_t bytes = 0;
  bool sign_extends = false;

  /// Gives a lane the value that its atomic has found.
  void return_old(unsigned lane, AtomicWord old) const {
    for (unsigned word = 0; word < bytes / 4U; ++word, old >>= 32) {
      data[word][lane] = static_cast<std::uint32_t>(old);
    }
  }

  /// Fills the registers of `some` lanes. `locate(lane)` points at the lane's bytes.
  template <class Locate>
  void load(LaneMask some, Locate locate) const {
    switch (bytes) {
      case 1:
        return sign_extends ? read<std::int8_t>(some, locate) : read<std::uint8_t>(some, locate);
      case 2:
        return sign_extends ? read<std::int16_t>(some, locate) : read<std::uint16_t>(some, locate);
      case 4: return read<std::uint32_t>(some, locate);
      case 8: return read<std::uint32_t, 2>(some, locate);
      default: return read<std::uint32_t, 4>(some, locate);
    }
  }

 private:
  template <class Word, unsigned Count = 1, class Locate>
  void read(LaneMask some, Locate locate) const {
    Lanes* const rows = data;
    for_each_lane(some, [&](unsigned lane) {
      std::array<Word, Count> words;
      std::memcpy(words.data(), locate(lane), sizeof(words));
      for (unsigned i = 0; i < Count; ++i) {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): extending the sign is the purpose.
        rows[i][lane] = static_cast<std::uint32_t>(words[i]);
      }
    });
  }
};

/// The registers that a store writes to memory.
struct StoreSource {
  const Lanes* data;
  std::uint8_t bytes;

  /// Writes the registers of `some` lanes. Of lanes with one address, the lowest wins; but
  /// pairs go out 16 lanes at a time and four words 8 at a time, and a later group overwrites.
  template <class Locate>
  void store(LaneMask some, Locate locate) const {
    switch (bytes) {
      case 1: return write<std::uint8_t>(some, locate);
      case 2: return write<std::uint16_t>(some, locate);
      case 4: return write<std::uint32_t>(some, locate);
      case 8: return write<std::uint32_t, 2>(some, locate);
      default: return write<std::uint32_t, 4>(some, locate);
    }
  }

 private:
  template <class Word, unsigned Count = 1, class Locate>
  void write(LaneMask some, Locate locate) const {
    const Lanes* const rows = data;
    constexpr unsigned kWithinGroup = kWarpSize / Count - 1;
    for_each_lane_mirrored<kWithinGroup>(some, [&](unsigned lane) {
      std::array<Word, Count> words;
      for (unsigned i = 0; i < Count; ++i) {
        words[i] = static_cast<Word>(rows[i][lane]);
      }
      std::memcpy(locate(lane), words.data(), sizeof(words));
    });
  }
};

/// The block of its cluster that a shared address lies in.
constexpr unsigned rank_in(std::uint64_t address) {
  return static_cast<std::uint32_t>(address) / kClusterStride;
}

/// An asynchronous copy, an arrival behind some, or an access to other blocks of a cluster, that
/// has yet to take effect. Machines that seat their warps see to that, and on others the executor.
class PendingCopy {
 public:
  virtual ~PendingCopy() = default;

  /// Once any bytes have come from global memory, it takes effect in the shared memory of one
  /// block: its own, or one of its access's `peers`. To be called on the thread that runs that one.
  virtual void land_in(unsigned rank) = 0;
  /// After all of those, on its own block's thread. It fills any registers, and this object ends.
  virtual void finish() = 0;
};

/// Names one phase of a barrier in shared memory. By it a machine pairs a wait with the copies that
/// it waits for, without reading any data.
enum class BarrierPhase : std::uint32_t {
  None,
  Unnamed,  ///< In a trace that does not tell its barriers apart.
};

struct TexelAccess;

/// What one load, store or atomic touches.
///
/// The executor only works out a global access. Whoever models memory moves the bytes, lane by
/// lane and whenever they arrive, with `target` and `store`.
struct alignas(Lanes) MemoryAccess {
  std::array<std::uint64_t, kWarpSize> addresses;  ///< Meaningful for `lanes` only.
  LaneMask lanes = 0;
  std::uint8_t bytes = 0;  ///< Per lane. Every address is a multiple of it.
  bool sign_extends = false;
  Lanes* data = nullptr;  ///< The first data register. Null if no bytes are left to move.
  AtomicOperation atomic{};
  /// A piece of a tile that lies outside its tensor. It has no lanes, but must still land.
  bool is_blank = false;
  BlockMask peers = 0;  ///< The other blocks of its cluster that it reaches.
  std::array<const Lanes*, 2>
      atomic_rows{};              ///< The operand's registers, and the expected value's.
  std::uint32_t nanoseconds = 0;  ///< All that NANOSLEEP sets.
  // Only copies, the uses of barriers and accesses with peers set these two.
  BarrierPhase phase = BarrierPhase::None;
  PendingCopy* copy = nullptr;  ///< Null in a replay.
  /// For the texture unit, this stands for all the rest. Null in Accel-Sim's traces.
  const TexelAccess* texels = nullptr;

  /// After a step of `instruction` that had these lanes.
  [[nodiscard]] bool has_bytes_to_move(const Instruction& instruction, LaneMask stepped) const {
    return instruction.access_bytes != 0 && stepped != 0 && data != nullptr;
  }

  /// Of a generic access whose lanes reach several spaces, only those of one are described.
  [[nodiscard]] Space space(const Instruction& instruction) const {
    return instruction.modifiers.generic ? space_of(addresses[lowest_lane(lanes)])
                                         : instruction.space;
  }

  [[nodiscard]] AtomicOperands atomic_operands(unsigned lane) const {
    return {atomic_word_in(atomic_rows[0], lane, bytes),
            atomic_word_in(atomic_rows[1], lane, bytes)};
  }

  [[nodiscard]] LoadTarget target() const { return {data, bytes, sign_extends}; }

  void store(LaneMask some, auto locate) const { StoreSource{data, bytes}.store(some, locate); }
};

}  // namespace weft::isa
