#pragma once

#include "models/base/throttle.h"
#include "models/memory/crossbar.h"
#include "models/parts/part_chain.h"

namespace weft {

/// The way from an L1 to the crossbar and back, at the port's rates, through any inserted parts.
class SmPort {
 public:
  /// Its SystemC ports belong to `owner`, which must be under construction.
  SmPort(Clocked& owner, const Crossbar::Params& crossbar, const PartChoice& parts,
         const Place& place, PartShop& shop);

  Output<MemoryRequest*> requests{"requests"};
  Input<MemoryRequest*> replies;

  [[nodiscard]] CounterLedger& ledger() const { return ledger_; }
  [[nodiscard]] SourceId id() const { return id_; }

  void send(MemoryRequest& request, Cycles when) {
    // A store that was held back may leave while another kernel issues.
    ledger_.add_for(request.account, request.is_write() ? written_sectors_ : fetched_sectors_,
                    request.is_atomic() ? 0 : count_of(request.sectors));
    const Cycles departure = l1_side_.out.take(when, request.flits());
    path_ ? path_->chain.enter_top(request, departure)
          : requests->receive(departure, id_, &request);
  }
  [[nodiscard]] Cycles free_at() const { return l1_side_.out.next_free(); }

  [[nodiscard]] bool has_parts() const { return path_ != nullptr; }
  /// Only if there are parts. It stays in order with what is sent before and after it.
  void evict(const EvictedLine& line) {
    path_->chain.enter_top(line, std::max(path_->chain.now(), free_at()));
  }

  /// When the next reply has got through to the L1, or never.
  [[nodiscard]] Cycles next_reply() const { return l1_side_.next_in(*for_l1_); }
  MemoryRequest& take_reply() { return l1_side_.take_in(*for_l1_); }
  RequestQueue& coming_replies() { return *for_l1_; }

  /// When the inserted parts next have work, or never. Only if there are any, as for the next.
  [[nodiscard]] Cycles next_work() const {
    return std::min({path_->chain.next_event(), path_->for_crossbar.next_arrival(),
                     path_->crossbar_side.next_in(replies)});
  }
  void work_through(Cycles cycle);
  void stand_at(Cycles cycle) { path_->chain.stand_at(cycle); }

 private:
  /// Two of these in a row take no longer than one.
  struct Rates {
    explicit Rates(const Crossbar::Params& crossbar)
        : in(kSectorBytes / crossbar.read_width), out(kSectorBytes / crossbar.write_width) {}

    [[nodiscard]] Cycles next_in(const RequestQueue& queue) const {
      return std::max(queue.next_arrival(), in.next_free());
    }
    MemoryRequest& take_in(RequestQueue& queue) {
      const Cycles when = next_in(queue);
      MemoryRequest& reply = *queue.pop();
      in.take(when, reply.is_write() ? 0 : count_of(reply.sectors));
      return reply;
    }

    Throttle in;
    Throttle out;
  };

  /// What the parts fetch by themselves shares the crossbar's port, and what they answer the L1's.
  struct Path final : ChainEnds {
    Path(SourceId port, Clocked& owner, const Crossbar::Params& crossbar, const Clock& clock);

    void leave_top(MemoryRequest& request, Cycles cycle) override;
    void leave_bottom(MemoryRequest& request, Cycles cycle) override;

    Rates crossbar_side;
    PartChain chain;
    RequestQueue from_parts;
    RequestQueue for_crossbar;
    Counter read_sectors;
  };

  CounterLedger& ledger_;
  SourceId id_;
  Rates l1_side_;
  RequestQueue* for_l1_ = &replies;
  std::unique_ptr<Path> path_;
  Counter fetched_sectors_;
  Counter written_sectors_;
};

}  // namespace weft
