// What travels between the L1s and the L2: up to four 32-byte sectors of one 128-byte line.
#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "models/memory/atomic_batch.h"
#include "sim/core/timed_queue.h"
#include "sim/isa/lanes.h"
#include "sim/memory/address.h"
#include "sim/os/prefetch.h"

namespace weft {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kSectorsPerLine = 4;
constexpr unsigned kLineBytes = kSectorBytes * kSectorsPerLine;

/// One bit a sector.
using SectorMask = std::uint8_t;
using LineData = std::array<std::byte, kLineBytes>;

constexpr unsigned count_of(SectorMask sectors) {
  // Sixteen counts of four bits each: plain x86-64 has no instruction for this.
  return 0x4332'3221'3221'2110ULL >> (4 * (sectors & 0xfU)) & 0xf;
}

constexpr std::uint64_t line_number(Address address) { return address.value() / kLineBytes; }

/// One bit a byte of a line.
class ByteMask {
 public:
  /// Adds bytes that lie within one sector.
  void add(unsigned offset, unsigned count) {
    sectors_[offset / kSectorBytes] |= ~0U >> (kSectorBytes - count) << (offset % kSectorBytes);
  }
  void add(const ByteMask& other) {
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors_[sector] |= other.sectors_[sector];
    }
  }
  void remove(const ByteMask& other) {
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      sectors_[sector] &= ~other.sectors_[sector];
    }
  }

  [[nodiscard]] bool has(unsigned offset) const {
    return (sectors_[offset / kSectorBytes] >> (offset % kSectorBytes) & 1) != 0;
  }

  /// The first byte in the mask, which must have one, and the first after its last.
  [[nodiscard]] std::pair<unsigned, unsigned> bounds() const;
  friend bool operator==(const ByteMask&, const ByteMask&) = default;

  static ByteMask of_range(unsigned offset, unsigned count);

  [[nodiscard]] SectorMask touched_sectors() const {
    return sectors_where([](std::uint32_t bytes) { return bytes != 0; });
  }
  [[nodiscard]] SectorMask whole_sectors() const {
    return sectors_where([](std::uint32_t bytes) { return bytes == ~0U; });
  }

  /// Copies the masked bytes from one line to another.
  void copy(const std::byte* from, std::byte* to) const;

 private:
  template <class Test>
  [[nodiscard]] SectorMask sectors_where(Test test) const {
    unsigned mask = 0;
    for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
      mask |= test(sectors_[sector]) ? 1U << sector : 0;
    }
    return static_cast<SectorMask>(mask);
  }

  std::array<std::uint32_t, kSectorsPerLine> sectors_{};
};

/// Names a store to the search for stale reads, on its way to memory.
enum class StoreTicket : std::uint64_t { None };

/// A read, a write or some atomics. It belongs to its requester, to which the same object returns
/// as the reply.
struct alignas(kHostLineBytes) MemoryRequest {
  enum class Origin : std::uint8_t {
    Sm,      ///< Of this GPU.
    Upload,  ///< A copy from the host.
    Fabric   ///< Any other copy, or a peer.
  };

  Address line;
  SourceId requester{};  ///< Its port on the crossbar.
  SectorMask sectors = 0;
  bool is_write = false;
  Origin origin = Origin::Sm;
  bool moves_data = true;  ///< False in replays and for local memory: only the time matters.
  bool from_remote_cache = false;  ///< Set in the reply.
  bool is_far = false;             ///< For the L2: whether it has to cross to the other partition.
  ByteMask written;                ///< By a write, or by atomics.
  AtomicBatch* atomics = nullptr;
  /// A copy of remote data will do for this read, if it was fetched in this cycle or later.
  Cycles fresh_since = Cycles::never();
  StoreTicket ticket = StoreTicket::None;
  MemoryRequest* next_waiter = nullptr;  ///< For the L2, while the request waits for DRAM.
  LineData data{};

  /// The pieces of 32 bytes that it takes on its way to the L2. Parts of sectors need a mask.
  [[nodiscard]] unsigned flits() const {
    if (!is_write) {
      return atomics != nullptr ? count_of(sectors) : 1;
    }
    return count_of(sectors) + (written.whole_sectors() != sectors ? 1 : 0);
  }
};

}  // namespace weft
