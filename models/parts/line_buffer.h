#pragma once

#include <unordered_map>
#include <vector>

#include "models/parts/memory_part.h"

namespace weft {

/// Copies of lines, for a part that answers reads itself. It knows when a copy may be used and when
/// it must go, so that the part need not. A full set gives up its least recently used line.
class LineBuffer {
 public:
  enum class Found : std::uint8_t {
    Hit,       ///< The request has its data. Send it up.
    OnItsWay,  ///< The buffer keeps the request, and `fill` will return it.
    Miss       ///< Send it down.
  };

  /// `lines` is rounded down to whole sets, of which there is at least one.
  LineBuffer(unsigned lines, unsigned ways);
  /// With one set.
  explicit LineBuffer(unsigned lines) : LineBuffer(lines, lines) {}

  /// To be called with every request that comes. Any but a weak read drops its line.
  Found look_up(MemoryRequest& request);
  /// Of `sectors`, those that a read like `cause` would find neither there nor on their way.
  [[nodiscard]] SectorMask missing(const MemoryRequest& cause, Address line,
                                   SectorMask sectors) const;

  /// Makes room for the reply to a read that the part is sending down, or has just fetched.
  void expect(const MemoryRequest& read);
  /// Takes any reply. Returns the requests that have waited for it, with their data: send them up.
  [[nodiscard]] std::vector<MemoryRequest*> fill(const MemoryRequest& reply);

  /// Keeps what a cache above has given up.
  void keep(const EvictedLine& evicted);
  void drop(Address line, SectorMask sectors = kWholeLine);

 private:
  struct Entry {
    std::uint64_t last_use = 0;
    Cycles fresh_since;
    SectorMask valid = 0;
    std::array<const MemoryRequest*, kSectorsPerLine> fills{};
    LineData data{};

    [[nodiscard]] SectorMask sectors_from(const MemoryRequest* fill) const;
    [[nodiscard]] SectorMask held() const { return valid | (kWholeLine ^ sectors_from(nullptr)); }
    void forget(SectorMask sectors);
  };
  struct Waiter {
    MemoryRequest* request;
    SectorMask sectors;
  };

  static constexpr Address kNoLine{1};

  [[nodiscard]] std::size_t first_of_set(Address line) const;
  [[nodiscard]] std::optional<std::size_t> find(Address line) const;
  /// Null if it has a copy that is fresher.
  Entry* make_room(Address line, Cycles fresh_since);

  unsigned ways_;
  unsigned sets_;
  std::uint64_t uses_ = 0;
  // Both are empty until they are needed, so that an idle GPU takes no memory.
  std::vector<Address> lines_;
  std::vector<Entry> entries_;
  std::unordered_map<const MemoryRequest*, std::vector<Waiter>> waiters_;  ///< By their fill.
};

}  // namespace weft
