#include "models/memory/remote/remote_port.h"

#include <fmt/format.h>

#include "models/interconnect/wire_size.h"
#include "models/memory/remote/remote_cache.h"
#include "sim/core/error.h"

namespace weft {
namespace {

constexpr SourceId kOutward{0};
constexpr SourceId kInward{1};
constexpr SourceId kParts{2};

}  // namespace

RemotePort::RemotePort(const ModuleName& name, ClockDomain& domain,
                       const Surroundings& surroundings)
    : Clocked(name, domain, Role::Edge),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kInward,
                             [this, &payload] { finish(static_cast<LinePayload&>(payload)); });
             }),
      id_(static_cast<SourceId>(surroundings.l2.slices)),
      gpu_(surroundings.gpu),
      memory_(surroundings.memory),
      has_directories_(surroundings.has_directories) {
  const L2Params& l2 = surroundings.l2;
  if (!surroundings.parts.is_empty() || l2.remote_size != 0_B) {
    parts_.emplace(static_cast<ChainEnds&>(*this), id_, domain.clock(), ledger())
        .add(surroundings.shop, surroundings.parts, {}, *this);
  }
  if (l2.remote_size != 0_B) {
    const RemoteCache::Params cache{l2.remote_size, l2.ways, l2.latency};
    parts_->add({std::make_unique<RemoteCache>(cache, l2.policies, *this), nullptr},
                Position::CrossbarToRemote);
  }
}

void RemotePort::invalidate(const Allocation& lines) {
  for (Address line = lines.start; parts_ && line < lines.end(); line = line + Bytes{kLineBytes}) {
    parts_->invalidate(line);
  }
}

// The parts only run on the agenda, in SystemC's time, so run-ahead changes nothing.
Cycles RemotePort::advance(Cycles end) {
  while (requests.next_arrival() < end) {
    const Cycles arrival = requests.next_arrival();
    agenda_.at(end_of(arrival), kOutward, [this, request = requests.pop()] { enter(*request); });
  }
  return requests.next_arrival();
}

void RemotePort::enter(MemoryRequest& request) {
  request.home = request.is_paged ? request.home : allocated_on(request.line);
  request.is_tracked = has_directories_ && parts_ && request.home;
  request.mapped_since = std::max(request.mapped_since, distrusted_);
  if (parts_) {
    parts_->enter_top(request, domain().current_cycle());
    run_parts();
  } else {
    send(request);
  }
}

void RemotePort::send(MemoryRequest& request) {
  ledger().turn_to(request.account);
  Counter& reads_or_atomics = request.is_atomic() ? atomics_ : reads_;
  (request.is_write() ? writes_ : reads_or_atomics).add();
  LinePayload& transfer = transfers_.take();
  transfer.carry(request,
                 memory_.is_paged(request.line) ? AddressSpace::frame_at(request.home, request.line)
                                                : request.line,
                 request.is_tracked && !request.is_strong && !request.is_wait()
                     ? std::optional{gpu_}
                     : std::nullopt);
  const Bytes size{transfer.get_data_length()};
  // The links count it, but it has no one place to go to.
  const bool is_to_one = !is_multicast(request.line);
  if (is_to_one && !request.is_read()) {
    traffic_.add(gpu_, request.home, &TrafficRecord::of_accesses, size);
  }
  if (is_to_one && !request.is_write()) {
    traffic_.add(request.home, gpu_, &TrafficRecord::of_accesses, size);
  }
  if (request.is_atomic() && request.atomics->joins()) {
    set_wire_size(transfer, Leg::Request, 0_B);
  }
  fabric.send(transfer, Leg::Request);
}

void RemotePort::finish(LinePayload& transfer) {
  MemoryRequest& request = transfer.request();
  require_success(transfer, *this);
  if (request.is_atomic() && !transfer.get_extension<KernelAccess>()->atomics_done) {
    throw KernelFault(
        fmt::format("{}: the memory at {:#x} has no atomics", name(), transfer.get_address()));
  }
  transfers_.give_back(transfer);
  if (parts_) {
    parts_->enter_bottom(request, domain().current_cycle());
    run_parts();
  } else {
    leave_top(request, domain().current_cycle());
  }
}

void RemotePort::run_parts() {
  const Cycles cycle = domain().current_cycle();
  Cycles next;
  do {
    parts_->advance_through(cycle);
    while (for_fabric_.next_arrival() <= cycle) {
      send(*for_fabric_.pop());
    }
    next = std::min(parts_->next_event(), for_fabric_.next_arrival());
  } while (next <= cycle);
  if (next != Cycles::never() && wakes_.insert(next).second) {
    agenda_.at(domain().clock().time_of(next), kParts, [this, next] {
      wakes_.erase(next);
      run_parts();
    });
  }
}

void RemotePort::leave_top(MemoryRequest& request, Cycles cycle) {
  ledger().add_for(request.account, hits_, request.answered_by != nullptr ? 1 : 0);
  request.is_tracked = false;
  request.mapped_since = {};
  replies->receive(cycle, id_, &request);
}

void RemotePort::leave_bottom(MemoryRequest& request, Cycles cycle) {
  for_fabric_.push(cycle, SourceId{}, &request);
}

}  // namespace weft
