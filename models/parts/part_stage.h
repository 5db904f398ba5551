#pragma once

#include "models/base/counter_ledger.h"
#include "models/base/pool.h"
#include "models/parts/contract_check.h"
#include "models/parts/look_ahead.h"
#include "models/parts/part_shop.h"
#include "sim/core/blame.h"

namespace weft {

/// Whatever lies above the first part of a chain, and below the last.
class ChainEnds {
 public:
  virtual ~ChainEnds() = default;

  /// As a part's, for the first one's requests.
  virtual void look_ahead(std::span<const MemoryRequest* const> /*requests*/) {}
  /// The first part is about to take this request. Returns the one that it is to see.
  virtual MemoryRequest& admit(MemoryRequest& request) { return request; }
  // These two may name a cycle that has yet to come.
  virtual void leave_top(MemoryRequest& request, Cycles cycle) = 0;
  virtual void leave_bottom(MemoryRequest& request, Cycles cycle) = 0;
  virtual void pass_on(const EvictedLine& /*line*/) {}
};

/// One part of a chain, with the messages that wait for it.
class PartStage {
 public:
  /// Of most, only the first line is used. At a stride of four, those would crowd a quarter of the
  /// sets of the host's cache.
  struct OwnRequest : MemoryRequest {
    std::array<std::byte, kHostLineBytes> gap;
  };

  /// What a chain's stages share.
  struct Chain {
    ChainEnds& ends;
    SourceId port;  ///< The requester of what its parts make.
    Clock clock;
    CounterLedger& ledger;
    Cycles now{};
    Cycles window_end{};
    Pool<OwnRequest> own_requests{};
  };

  PartStage(Chain& chain, PartShop::Made<MemoryPart> made, Position position);

  [[nodiscard]] Cycles next_reply() const { return replies->next_arrival(); }
  [[nodiscard]] Cycles next_request() const {
    return std::max({requests->next_arrival(), part_->open_from_, chain_.now});
  }
  [[nodiscard]] Cycles next_wake() const { return std::max(part_->wake_, chain_.now); }
  void take_reply();
  void take_request();
  void wake();

  /// Queues a line for the part's `on_eviction`.
  [[gnu::noinline]] void offer(const EvictedLine& line, Cycles cycle);
  [[nodiscard]] MemoryPart& part() const { return *part_; }

  // For the part.
  void send_down(MemoryRequest& request, Cycles delay);
  void send_up(MemoryRequest& request, Cycles delay);
  MemoryRequest* fetch(const MemoryRequest& cause, Address line, SectorMask sectors, Cycles delay);
  MemoryRequest& write_back(Address line, SectorMask sectors, Cycles delay);
  void evict(const EvictedLine& line);
  Cycles occupy(Cycles duration);
  void count_for(const MemoryRequest& request) { chain_.ledger.turn_to(request.account); }

  // Null at the chain's ends.
  PartStage* above = nullptr;
  PartStage* below = nullptr;
  // At the ends, these may be a module's own inputs.
  RequestQueue* requests = &own_requests_;
  RequestQueue* replies = &own_replies_;

 private:
  /// Calls one of the part's functions.
  template <class Body>
  void call(Body body) {
    check_ ? call_added(body) : body();
  }
  template <class Body>
  [[gnu::noinline]] void call_added(Body body) {
    run_users_code([this] { return "the part " + meter_->label(); }, body);
  }
  /// Of an added part.
  [[gnu::noinline]] void wake_added();
  void resume_timer() {
    part_->wake_ = std::min(part_->wake_, std::exchange(resting_, Cycles::never()));
  }
  MemoryRequest& make_request(AccessKind kind, Address line, SectorMask sectors);
  void pass_down(MemoryRequest& request, Cycles cycle);
  /// Notes the work and the delay of an added part. Returns when the request leaves.
  [[gnu::noinline]] Cycles after(Cycles delay, MemoryRequest& request);

  Chain& chain_;
  std::unique_ptr<MemoryPart> part_;
  // A built-in part has neither. Its contract is checked by the tests, and not in every run.
  PartMeter* meter_;
  std::unique_ptr<ContractCheck> check_;
  Cycles free_;
  /// The wake of an added part that is idle. It comes no sooner than the next request.
  Cycles resting_ = Cycles::never();
  bool is_waking_ = false;
  LookAhead<MemoryPart::kMostAhead> requests_seen_;
  LookAhead<MemoryPart::kMostAhead> replies_seen_;
  RequestQueue own_requests_;
  RequestQueue own_replies_;
};

}  // namespace weft
