#pragma once

#include "models/memory/l1/line_requests.h"

namespace weft {

/// An instruction that uses global or local memory.
struct AccessSource {
  Issuer issuer;    ///< Without its `store` and `sm`.
  AccessSite site;  ///< Only if accesses are observed.
  AccountId account = AccountId::None;
};

/// All between an SM's memory pipeline and the crossbar: the L1, and any parts around it.
class SmMemory {
 public:
  struct Surroundings {
    const L1Params& l1;
    const Crossbar::Params& crossbar;
    const PartChoice& sm_to_l1;
    const PartChoice& l1_to_crossbar;
    PartShop& shop;
    const Observers& observers;
    unsigned sm = 0;
    unsigned sms = 1;
  };

  /// Its SystemC ports belong to `owner`, which must be under construction.
  SmMemory(Clocked& owner, const Surroundings& surroundings, const LoadArrived& on_arrival);

  SmPort& port() { return port_; }
  [[nodiscard]] bool is_observed() const { return reporter_.has_value(); }

  /// The accesses that follow are this instruction's, and are issued in this cycle.
  void begin(const AccessSource& source, Cycles cycle);
  void look_ahead(std::span<const LineAccess> parts, bool reads) const {
    l1_.look_ahead(parts, reads);
  }
  // These are as L1Cache's. `when` is the cycle in which the access leaves the pipeline.
  void load(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad& load,
            bool is_strong, Cycles when);
  void store(const LineAccess& part, const isa::MemoryAccess& access, Cycles when);
  void atomic(const LineAccess& part, const isa::MemoryAccess& access, PendingLoad* load,
              Cycles when);
  void invalidate(Cycles cycle);
  /// Invalidates, and leaves this much of the L1's array to shared memory.
  void give_to_shared(Bytes shared, Cycles cycle);
  /// These two enclose an instruction's `lines` accesses. Through parts, they travel with those.
  void open_turn(const CacheTurn& turn, std::size_t lines, Cycles when) {
    lines_ ? lines_->open_turn(turn, lines) : l1_.open_turn(turn, when);
  }
  void close_turn(const CacheTurn& turn, Cycles when) {
    if (!lines_) {
      l1_.close_turn(turn, when);
    }
  }
  void send_held_stores(Cycles when) { l1_.send_held_stores(when); }

  /// When it next has something to do, or never. An access can bring that forward.
  [[nodiscard]] Cycles next_event() const {
    const Cycles own = std::min(next_reply(), l1_.next_departure());
    return has_parts_ ? std::min(own, next_work_of_parts()) : own;
  }
  /// To be called by then. Leaves that cycle's replies to be taken.
  void work_through(Cycles cycle) {
    l1_.send_stores_held_until(cycle);
    if (has_parts_ || reporter_) [[unlikely]] {
      let_parts_work(cycle);
    }
  }
  [[nodiscard]] Cycles next_reply() const {
    return lines_ ? lines_->next_reply() : port_.next_reply();
  }
  void take_reply() { lines_ ? lines_->take_reply() : l1_.take_reply(); }
  void open_window(Cycles end) { l1_.open_window(end); }

  [[nodiscard]] Cycles port_free_at() const { return port_.free_at(); }
  /// From when the requests that wait for the port leave room for another instruction's.
  [[nodiscard]] Cycles has_room_at() const { return port_free_at() - backlog_; }
  /// Whether it can take no further instruction until a reply comes.
  [[nodiscard]] bool is_full() const {
    return l1_.outstanding() >= most_requests_ ||
           (lines_ && lines_->outstanding() >= most_requests_);
  }
  [[nodiscard]] const StoreOrder& stores() const {
    return lines_ ? lines_->stores() : l1_.stores();
  }

  /// Only between kernels.
  void release_memory() { l1_.release_memory(); }

 private:
  [[nodiscard]] Cycles next_work_of_parts() const;
  void let_parts_work(Cycles cycle);
  void stand_at(Cycles cycle);
  void report(AccessKind kind, const LineAccess& part, const isa::MemoryAccess& access) const {
    if (reporter_) [[unlikely]] {
      reporter_->note_issue(site_, kind, last_store_, part, access);
    }
  }

  SmPort port_;
  L1Cache l1_;                           ///< It stays empty if another part has its place.
  std::unique_ptr<LineRequests> lines_;  ///< Null where accesses go straight to the built-in L1.
  bool has_parts_;
  std::size_t most_requests_;
  Cycles backlog_;
  StoreId last_store_;
  std::optional<AccessReporter> reporter_;
  AccessSite site_;

  Counter load_sectors_;
  Counter store_sectors_;
};

}  // namespace weft
