#include "models/memory/l1/line_requests.h"

#include "models/memory/l1/line_access.h"

namespace weft {

void LineRequests::build(PartShop& shop, const PartChoice& before, const PartChoice& l1,
                         const Place& place, CounterOwner& owner) {
  chain_.add(shop, before, place, owner);
  chain_.add(shop, l1, place, owner);
  l1_ = dynamic_cast<WriteThroughPart*>(&chain_.last());
}

void LineRequests::load(const LineAccess& part, PendingLoad& load, bool is_strong, Cycles when) {
  Request& request = new_request(AccessKind::Read, part, load.target.data != nullptr, &load, when);
  request.is_strong = is_strong;
  send(request);
}

void LineRequests::store(const LineAccess& part, const isa::MemoryAccess& access, Cycles when) {
  Request& request = new_request(AccessKind::Write, part, access.data != nullptr, nullptr, when);
  request.written = bytes_in(access, part);
  store_in(request.data, access, part);
  request.store_number = stores_.start();
  send(request);
}

void LineRequests::atomic(const LineAccess& part, const isa::MemoryAccess& access,
                          PendingLoad* load, Cycles when) {
  Request& request = new_request(AccessKind::Atomic, part, access.data != nullptr, load, when);
  request.written = bytes_in(access, part);
  request.atomics = &request.batch;
  describe_atomics(request.batch, access, part.lanes);
  if (!request.batch.is_wait()) {
    request.store_number = stores_.start();
  }
  send(request);
}

void LineRequests::work_through(Cycles cycle) {
  while (port_.next_reply() <= cycle) {
    l1_ != nullptr ? l1_->take_reply() : chain_.enter_bottom(port_.take_reply(), cycle);
  }
  chain_.advance_through(cycle);
  while (for_port_.next_arrival() <= cycle) {
    MemoryRequest& request = *for_port_.pop();
    port_.send(request, PipelineRequest::departure(request, cycle));
  }
}

void LineRequests::take_reply() {
  const Cycles cycle = replies_.next_arrival();
  auto& request = static_cast<Request&>(*replies_.pop());
  if (request.is_wait()) {
    // Other warps may have fetched its line into a part while the answer was held back.
    fresh_since = std::max(fresh_since, cycle);
  }
  finish(request, on_arrival_);
}

void LineRequests::leave_top(MemoryRequest& request, Cycles cycle) {
  auto& own = static_cast<Request&>(request);
  if (own.not_before != own.undelayed) {
    replies_.push(std::max(cycle, own.not_before), SourceId{}, &own);
  } else if (&own == being_sent_) {
    finish(own, [](PendingLoad&) {});  // A hit: its load is still being issued.
  } else {
    replies_.push(cycle, SourceId{}, &own);
  }
}

void LineRequests::leave_bottom(MemoryRequest& request, Cycles cycle) {
  for_port_.push(cycle, SourceId{}, &request);
}

void LineRequests::pass_on(const EvictedLine& line) {
  if (port_.has_parts()) {
    port_.evict(line);
  }
}

LineRequests::Request& LineRequests::new_request(AccessKind kind, const LineAccess& part,
                                                 bool moves_data, PendingLoad* load, Cycles when) {
  Request& request = requests_.take();
  static_cast<MemoryRequest&>(request) = {.line = part.line,
                                          .requester = port_.id(),
                                          .account = port_.ledger().current(),
                                          .sectors = part.sectors,
                                          .kind = kind,
                                          .moves_data = moves_data,
                                          .issuer = issuer,
                                          .fresh_since = fresh_since,
                                          .not_before = when};
  request.lead = when - chain_.now();
  request.turn = turn_;
  request.opens_turn = lines_sent_ == 0;
  request.closes_turn = ++lines_sent_ == lines_in_turn_;
  request.load = load;
  request.lanes = part.lanes;
  request.undelayed = when;
  if (load != nullptr) {
    ++load->fills_awaited;
  }
  return request;
}

void LineRequests::send(Request& request) {
  being_sent_ = &request;
  chain_.enter_top(request, chain_.now());
  chain_.advance_through(chain_.now());
  being_sent_ = nullptr;
}

void LineRequests::finish(Request& request, const LoadArrived& on_arrival) {
  if (request.is_write() || (request.is_atomic() && !request.is_wait())) {
    stores_.finish(request.store_number);
  }
  if (PendingLoad* load = request.load) {
    request.is_atomic()
        ? load->deliver(request.batch)
        : load->deliver(request.lanes, request.line, request.data, request.answered_by);
    if (--load->fills_awaited == 0) {
      on_arrival(*load);
    }
  }
  requests_.give_back(request);
}

}  // namespace weft
