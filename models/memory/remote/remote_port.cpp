#include "models/memory/remote/remote_port.h"

#include <fmt/format.h>

#include "sim/core/error.h"

namespace weft {
namespace {

constexpr SourceId kOutward{0};
constexpr SourceId kInward{1};

}  // namespace

RemotePort::RemotePort(const ModuleName& name, ClockDomain& domain, const L2Slice::Params& l2,
                       SourceId id)
    : Clocked(name, domain, Place::Edge),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kInward,
                             [this, &payload] { finish(static_cast<Transfer&>(payload)); });
             }),
      id_(id),
      hit_latency_(l2.latency),
      cache_(l2.remote_size, l2.ways, l2.policies) {}

// The cache is only touched on the agenda, in SystemC's time, so run-ahead changes nothing.
Cycles RemotePort::advance(Cycles end) {
  while (requests.next_arrival() < end) {
    const Cycles arrival = requests.next_arrival();
    agenda_.at(end_of(arrival), kOutward, [this, request = requests.pop()] { send(*request); });
  }
  return requests.next_arrival();
}

void RemotePort::send(MemoryRequest& request) {
  const Cycles cycle = domain().current_cycle();
  if (cache_.serve(request)) {
    hits_.add();
    replies->receive(cycle + hit_latency_, id_, &request);
    return;
  }
  Counter& reads_or_atomics = request.atomics != nullptr ? atomics_ : reads_;
  (request.is_write ? writes_ : reads_or_atomics).add();
  Transfer& transfer = transfers_.take();
  transfer.carry(request);
  transfer.claim = cache_.claim(request, cycle);
  fabric.send(transfer, Leg::Request);
}

void RemotePort::finish(Transfer& transfer) {
  MemoryRequest& request = transfer.request();
  require_success(transfer, *this);
  if (request.atomics != nullptr && !transfer.get_extension<KernelAccess>()->atomics_done) {
    throw KernelFault(
        fmt::format("{}: the memory at {:#x} has no atomics", name(), transfer.get_address()));
  }
  if (transfer.claim) {
    cache_.fill(*transfer.claim, request);
  }
  replies->receive(domain().current_cycle(), id_, &request);
  transfers_.give_back(transfer);
}

}  // namespace weft
