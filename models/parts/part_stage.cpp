#include "models/parts/part_stage.h"

namespace weft {
namespace {

/// A day at 1 GHz. Much more would overflow simulated time.
constexpr Cycles kLongestDelay{86'400'000'000'000};

}  // namespace

PartStage::PartStage(Chain& chain, PartShop::Made<MemoryPart> made, Position position)
    : chain_(chain), part_(std::move(made.part)), meter_(made.meter) {
  part_->stage_ = this;
  part_->now_ = &chain.now;
  if (meter_ != nullptr) {
    check_ = std::make_unique<ContractCheck>(meter_->label(), position);
    meter_->held = [this] { return check_->held() + requests->upcoming().size(); };
    resting_ = std::exchange(part_->wake_, Cycles::never());
  }
}

void PartStage::take_reply() {
  replies_seen_.before_taking(*replies, chain_.window_end,
                              [&](auto coming) { part_->look_ahead(coming); });
  MemoryRequest& request = *replies->pop();
  count_for(request);
  if (request.maker != this) {
    if (check_) {
      check_->note_reply(request);
    }
    call([&] { part_->on_reply(request); });
    return;
  }
  if (check_) {
    check_->note_own_reply(request);
  }
  call([&] { part_->on_own_reply(request); });
  chain_.own_requests.give_back(static_cast<OwnRequest&>(request));
}

void PartStage::take_request() {
  requests_seen_.before_taking(*requests, chain_.window_end, [&](auto coming) {
    if (above == nullptr) {
      chain_.ends.look_ahead(coming);
    }
  });
  MemoryRequest& next = *requests->pop();
  count_for(next);
  if (next.origin == MemoryRequest::Origin::Eviction) {
    call([&] {
      part_->on_eviction(
          {next.line, next.sectors, next.fresh_since, next.moves_data ? &next.data : nullptr});
    });
    chain_.own_requests.give_back(static_cast<OwnRequest&>(next));
    return;
  }
  MemoryRequest& request = above == nullptr ? chain_.ends.admit(next) : next;
  if (check_) {
    check_->note_request(request);
    resume_timer();
  }
  call([&] { part_->on_request(request); });
}

void PartStage::wake() {
  part_->wake_ = Cycles::never();
  check_ ? wake_added() : part_->on_wake();
}

// A timer that ran on in an idle machine would never let time or the machine come to an end.
void PartStage::wake_added() {
  is_waking_ = true;
  call_added([&] { part_->on_wake(); });
  is_waking_ = false;
  part_->wake_ = std::max(part_->wake_, chain_.now + 1_cycles);
  if (check_->is_idle()) {
    resting_ = std::exchange(part_->wake_, Cycles::never());
  }
}

void PartStage::offer(const EvictedLine& line, Cycles cycle) {
  MemoryRequest& notice = make_request(AccessKind::Write, line.line, line.sectors);
  notice.origin = MemoryRequest::Origin::Eviction;
  notice.fresh_since = line.fresh_since;
  notice.moves_data = line.data != nullptr;
  if (notice.moves_data) {
    notice.data = *line.data;
  }
  requests->push(cycle, SourceId{}, &notice);
}

void PartStage::send_down(MemoryRequest& request, Cycles delay) {
  pass_down(request,
            check_ ? check_->note_down(request, after(delay, request)) : chain_.now + delay);
}

void PartStage::send_up(MemoryRequest& request, Cycles delay) {
  if (check_ && check_->note_up(request) && check_->carries_data()) {
    request.answered_by = meter_->label().c_str();
  }
  const Cycles cycle = check_ ? after(delay, request) : chain_.now + delay;
  above != nullptr ? above->replies->push(cycle, SourceId{}, &request)
                   : chain_.ends.leave_top(request, cycle);
}

MemoryRequest* PartStage::fetch(const MemoryRequest& cause, Address line, SectorMask sectors,
                                Cycles delay) {
  if (check_ && !check_->may_fetch(cause, line)) {
    return nullptr;
  }
  MemoryRequest& request = make_request(AccessKind::Read, line, sectors);
  // Where only DRAM sees it, reading more of the cause would just cost the host a miss.
  if (check_ || below != nullptr) {
    request.moves_data = check_ && check_->carries_data() && cause.moves_data;
    request.issuer = cause.issuer;
    request.fresh_since = check_ ? cause.fresh_since : Cycles{};
    request.not_before = cause.not_before;
    request.is_tracked = cause.is_tracked;
    request.home = cause.home;
    request.mapped_since = cause.mapped_since;
    request.answered_by = nullptr;
  }
  pass_down(request,
            check_ ? check_->note_own(request, after(delay, request)) : chain_.now + delay);
  return &request;
}

MemoryRequest& PartStage::write_back(Address line, SectorMask sectors, Cycles delay) {
  MemoryRequest& request = make_request(AccessKind::Write, line, sectors);
  request.written = ByteMask::of_sectors(sectors);
  if (check_ || below != nullptr) {
    request.issuer = {};
  }
  pass_down(request,
            check_ ? check_->note_own(request, after(delay, request)) : chain_.now + delay);
  return request;
}

void PartStage::evict(const EvictedLine& line) {
  if (is_waking_ && check_->carries_data()) [[unlikely]] {
    check_->reject("has offered a line from on_wake, when a write may have overtaken it",
                   line.line);
  }
  below != nullptr ? below->offer(line, chain_.now) : chain_.ends.pass_on(line);
}

Cycles PartStage::occupy(Cycles duration) {
  if (duration < Cycles{} || duration > kLongestDelay) {
    reject_part(meter_->label(), "wants to be occupied for a time that is negative or endless");
  }
  const Cycles start = std::max(free_, chain_.now);
  free_ = start + duration;
  meter_->note_busy(chain_.clock.time_of(free_) - chain_.clock.time_of(start));
  return free_ - chain_.now;
}

MemoryRequest& PartStage::make_request(AccessKind kind, Address line, SectorMask sectors) {
  MemoryRequest& request = chain_.own_requests.take();
  request.line = line;
  request.requester = chain_.port;
  request.account = chain_.ledger.current();
  request.sectors = sectors;
  request.kind = kind;
  request.origin = MemoryRequest::Origin::Sm;
  request.moves_data = false;
  request.written = {};
  request.next_waiter = nullptr;
  request.maker = this;
  request.note = 0;
  return request;
}

void PartStage::pass_down(MemoryRequest& request, Cycles cycle) {
  below != nullptr ? below->requests->push(cycle, SourceId{}, &request)
                   : chain_.ends.leave_bottom(request, cycle);
}

Cycles PartStage::after(Cycles delay, MemoryRequest& request) {
  if (delay < Cycles{} || delay > kLongestDelay) {
    check_->reject("has named a delay that is negative or endless", request.line);
  }
  request.not_before += delay;
  meter_->note_work({chain_.clock.time_of(chain_.now),
                     chain_.clock.time_of(chain_.now + std::max(delay, 1_cycles))});
  return chain_.now + delay;
}

}  // namespace weft
