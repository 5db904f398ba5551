#pragma once

#include <vector>

#include "models/base/pool.h"
#include "models/memory/l1/held_stores.h"
#include "models/memory/l1/l1_params.h"
#include "models/memory/l1/pending_load.h"
#include "models/memory/l1/sm_port.h"
#include "models/memory/l1/store_order.h"

namespace weft {

/// How one instruction uses the L1, for all its lines together.
struct CacheTurn {
  Cycles passes;  ///< These do not count towards the window of the stores that it holds.
  /// A strong store or an atomic neither overtakes those stores, nor joins them.
  bool is_ordered = false;
};

/// The built-in data cache of an SM. It keeps its own copy of the bytes, and nothing keeps that
/// copy fresh.
///
/// Stores write through. A sector that is on its way is joined by later loads, unless a store to it
/// or an invalidation came in between: then it serves the loads that asked for it, and is dropped.
class L1Cache {
 public:
  /// `owner` reports its policy's counters. `port` must outlive it.
  L1Cache(CounterOwner& owner, const L1Params& params, SmPort& port);

  LoadArrived on_arrival;
  Issuer issuer;  ///< Of the accesses that follow.

  /// Before an instruction's loads or stores: starts to load what they will need into the host's
  /// cache.
  void look_ahead(std::span<const LineAccess> parts, bool reads) const;
  /// Serves what it can at once, and raises `load.fills_awaited` for the rest.
  void load(const LineAccess& part, PendingLoad& load, Cycles when);
  /// The same without the cache. It drops the line, so that no later load sees older bytes.
  void load_past(const LineAccess& part, PendingLoad& load, Cycles when);
  /// Whole sectors of local memory stay in the cache even if they were not in it.
  void store(const LineAccess& part, const isa::MemoryAccess& access, Cycles when);
  /// The same for a write that a part has passed on. Returns its number among `stores`.
  std::uint64_t store(const MemoryRequest& write, Cycles when);
  /// Drops the cache's copy, and has the line's owner do the work. It counts as a store, unless it
  /// is a wait, and as a load if it has one.
  void atomic(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad* load,
              Cycles when);
  /// The same for atomics that a part has passed on.
  void atomic(const MemoryRequest& atomics, PendingLoad& load, Cycles when);

  /// From then on, loads also refuse any other part's copy from before `cycle`.
  void invalidate(Cycles cycle);
  /// Leaves this much of the array to shared memory, from the next invalidation on.
  void give_to_shared(Bytes shared);

  /// Takes the port's next reply.
  void take_reply();
  /// It looks ahead at the replies before this cycle.
  void open_window(Cycles end) { window_end_ = end; }

  /// When the first of the stores that it holds for merging is to leave, or never.
  [[nodiscard]] Cycles next_departure() const { return held_.next_departure(); }
  /// To be called by then, and before any later access.
  void send_stores_held_until(Cycles cycle) {
    if (next_departure() <= cycle) {
      send_due_stores(cycle);
    }
  }
  // Before an instruction's first line, and after its last.
  void open_turn(const CacheTurn& turn, Cycles when) {
    send_stores_held_until(when - 1_cycles);
    if (turn.is_ordered) {
      send_held_stores(when);
    }
  }
  void close_turn(const CacheTurn& turn, Cycles when) {
    if (turn.is_ordered) {
      send_held_stores(when);
    }
    held_.postpone(turn.passes);
  }
  /// Sends them all, early.
  void send_held_stores(Cycles when);

  [[nodiscard]] std::size_t outstanding() const { return outstanding_.in_use(); }
  [[nodiscard]] const StoreOrder& stores() const { return stores_; }

  /// Only between kernels, which start with an empty cache anyway.
  void release_memory() {
    if (outstanding() != 0) {
      return;
    }
    outstanding_.release();
    fills_.release();
    is_empty_ = true;
    numbered_fills_.clear();
    lines_ = LinedVector<Line>{};
    data_.reset();
  }

 private:
  /// Its `note` is a ReadNote, or else its number among the stores.
  struct Request : MemoryRequest {
    Fill* fill = nullptr;  ///< Null if nothing returns.
    AtomicBatch batch;
  };

  /// For each sector: whether it is there, or else the fill that may be joined, and will be kept.
  struct Line {
    static constexpr std::uint32_t kAbsent = 0;
    static constexpr std::uint32_t kValid = 1;
    static constexpr std::uint32_t kFirstFill = 2;

    [[nodiscard]] SectorMask with(std::uint32_t state) const {
      unsigned sectors = 0;
      for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
        sectors |= static_cast<unsigned>(states[sector] == state) << sector;
      }
      return static_cast<SectorMask>(sectors);
    }
    void set(SectorMask sectors, std::uint32_t state) {
      for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
        const std::uint32_t keeps = (unsigned{sectors} >> sector & 1) - 1;
        states[sector] = (states[sector] & keeps) | (state & ~keeps);
      }
    }

    std::array<std::uint32_t, kSectorsPerLine> states{};
  };
  /// What it keeps in the `note` of a read.
  struct ReadNote {
    std::uint32_t slot;
    std::uint32_t place;
  };
  struct alignas(kHostLineBytes) Data {
    LineData bytes;
  };
  using AllData = Data[];  // NOLINT(modernize-avoid-c-arrays): a vector would write them all.

  CacheTags::Lookup claim(Address line);
  void prefetch_replies(std::span<const MemoryRequest* const> coming) const;
  void prefetch_set(CacheTags::Key key) const;
  [[nodiscard]] std::optional<CacheTags::Lookup> find(Address line) const;
  Fill& new_fill();
  /// Its fills still serve the loads that have asked for them.
  void drop(Address line);
  Request& new_request(AccessKind kind, Address line, SectorMask sectors, bool moves_data);
  Request& fetch(Address line, SectorMask sectors, const PendingLoad& load, Cycles when);
  /// The store that it holds for the line, or a new one.
  Request& open_store(Address line, bool moves_data);
  /// `written` are the bytes that have just been put into it.
  void close_store(Request& request, const ByteMask& written, Cycles when);
  void send_due_stores(Cycles cycle);
  void send_atomics(Request& request, PendingLoad* load, isa::LaneMask lanes, Cycles when);
  /// Calls `serve` for each of the fill's waiters, and frees it.
  template <class Serve>
  void end_fill(Fill& fill, Serve serve);
  void finish_load(Request& request);
  void finish_atomics(Request& request, Cycles cycle);

  SmPort& port_;
  Bytes size_;
  unsigned ways_;
  Cycles merge_window_;
  unsigned merge_lines_;
  unsigned sets_ = 1;
  bool is_empty_ = true;  ///< While it is, the tags are not in use, and may have any shape.
  CacheTags tags_;
  LinedVector<Line> lines_;        ///< By place, so that they can be loaded along with their tags.
  std::unique_ptr<AllData> data_;  ///< By slot. What is never used costs no memory.
  HeldStores held_;
  Pool<Request, sizeof(MemoryRequest) + kHostLineBytes> outstanding_;
  Pool<Fill> fills_;
  std::vector<Fill*> numbered_fills_;
  StoreOrder stores_;
  Cycles invalidated_;
  Cycles window_end_;
  LookAhead<MemoryPart::kMostAhead> replies_seen_;
};

}  // namespace weft
