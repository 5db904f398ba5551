#pragma once

#include <deque>
#include <vector>

#include "models/base/throttle.h"
#include "models/memory/cache_tags.h"
#include "models/memory/crossbar.h"
#include "models/memory/l1/coalescer.h"
#include "models/memory/l1/held_stores.h"
#include "models/memory/l1/pending_load.h"
#include "sim/core/pool.h"

namespace weft {

/// An SM's data cache. It keeps its own copy of the bytes, and nothing keeps that copy fresh.
///
/// Stores write through. A sector that is on its way is joined by later loads, unless a store to it
/// or an invalidation came in between: then it serves the loads that asked for it, and is dropped.
class L1Cache {
 public:
  struct Params {
    Bytes size = 128_KiB;
    unsigned ways = 8;
    Cycles latency{34};
    unsigned tag_banks = 1;
    unsigned requests = 256;
    Cycles merge_window{0};
    unsigned merge_lines = 28;
    Cycles backlog{100'000};
    CacheTags::Policies policies{};

    void describe(Schema& schema);
  };

  /// Told when the last fill of a load has arrived.
  using LoadArrived = std::function<void(PendingLoad&)>;

  /// Its ports belong to `owner`, which must be under construction.
  L1Cache(Clocked& owner, const Params& params, const Crossbar::Params& crossbar, SourceId port,
          LoadArrived on_arrival);

  Output<MemoryRequest*> requests{"requests"};
  Input<MemoryRequest*> replies;

  /// Serves what it can at once, and raises `load.fills_awaited` for the rest.
  void load(const LineAccess& part, PendingLoad& load, Cycles when);
  /// The same without the cache. It drops the line, so that no later load sees older bytes.
  void load_past(const LineAccess& part, PendingLoad& load, Cycles when);
  /// With `allocate`, whole sectors stay in the cache even if they were not in it.
  void store(const LineAccess& part, const isa::MemoryAccess& access, bool allocate, Cycles when);
  /// Drops the cache's copy, and has the line's owner do the work. It counts as a store, unless it
  /// is a wait, and as a load if it has one.
  void atomic(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad* load,
              Cycles when);

  /// Tells `watcher` of the accesses from now on, as those of the instruction at `site`.
  void report_to(StaleReads& watcher, const AccessSite& site) {
    stale_reads_ = &watcher;
    site_ = site;
  }
  /// From then on, loads also refuse any copy of remote data that the L2 fetched before `cycle`.
  void invalidate(Cycles cycle);
  /// Invalidates, and leaves this much of the array to shared memory.
  void give_to_shared(Bytes shared, Cycles cycle);

  /// When the next reply has got through the SM's port, or never.
  [[nodiscard]] Cycles next_reply() const {
    return std::max(replies.next_arrival(), way_in_.next_free());
  }
  void take_reply();
  /// Starts to load what the replies before `end` will need into the host's cache.
  void prefetch_replies(Cycles end);

  /// When the first of the stores that it holds for merging is to leave, or never.
  [[nodiscard]] Cycles next_departure() const { return held_.next_departure(); }
  [[nodiscard]] Cycles next_event() const { return std::min(next_reply(), next_departure()); }
  /// To be called by then, and before any later access.
  void send_stores_held_until(Cycles cycle);
  /// The cycles for which an access uses the cache do not count towards their window.
  void postpone_held_stores(Cycles busy) { held_.postpone(busy); }
  /// Sends them all, early.
  void send_held_stores(Cycles when);

  [[nodiscard]] Cycles port_free_at() const { return way_out_.next_free(); }
  /// From when the requests that wait for the port leave room for another instruction's.
  [[nodiscard]] Cycles has_room_at() const { return port_free_at() - params_.backlog; }

  /// Whether it can take no further instruction until a reply comes.
  [[nodiscard]] bool is_full() const { return outstanding_.in_use() >= params_.requests; }
  /// Stores are numbered as they are sent. All below `stores_done` have taken effect.
  [[nodiscard]] std::uint64_t stores_sent() const { return stores_done_ + store_is_done_.size(); }
  [[nodiscard]] std::uint64_t stores_done() const { return stores_done_; }

  /// Only between kernels, which start with an empty cache anyway.
  void release_memory() {
    outstanding_.release();
    fills_.release();
    is_empty_ = true;
    lines_ = std::vector<Line>{};
    data_ = std::vector<LineData>{};
  }

 private:
  struct Request : MemoryRequest {
    Fill* fill = nullptr;  ///< Null if nothing returns.
    CacheTags::Slot slot = 0;
    std::uint64_t store_number = 0;
    AtomicBatch batch;
  };

  struct Line {
    SectorMask valid = 0;
    std::array<Fill*, kSectorsPerLine> fills{};  ///< What may be joined, and will be kept.
  };

  CacheTags::Slot claim(Address line);
  /// Its fills still serve the loads that have asked for them.
  void drop(Address line);
  Request& new_request(Address line, SectorMask sectors, bool moves_data);
  Request& fetch(Address line, SectorMask sectors, const PendingLoad& load, Cycles when);
  /// Calls `serve` for each of the fill's waiters, and frees it.
  template <class Serve>
  void end_fill(Fill& fill, Serve serve);
  void number(Request& write);
  void report(Request& write);
  void send(MemoryRequest& request, Cycles when);
  void deliver(const PendingLoad& load, isa::LaneMask lanes, Address line, const LineData& bytes,
               bool from_remote_cache);
  void finish_load(Request& request);
  void finish_atomics(Request& request);
  void finish_store(const Request& request);

  Params params_;
  SourceId port_;
  LoadArrived on_arrival_;
  Throttle way_in_;
  Throttle way_out_;
  unsigned sets_ = 1;
  bool is_empty_ = true;  ///< While it is, the tags are not in use, and may have any shape.
  CacheTags tags_;
  std::vector<Line> lines_;
  std::vector<LineData> data_;
  HeldStores held_;
  Pool<Request> outstanding_;
  Pool<Fill> fills_;
  std::deque<bool> store_is_done_;
  std::uint64_t stores_done_ = 0;
  Cycles invalidated_;
  StaleReads* stale_reads_ = nullptr;
  AccessSite site_;

  Counter load_sectors_;
  Counter fetched_sectors_;
  Counter store_sectors_;
  Counter written_sectors_;
};

}  // namespace weft
