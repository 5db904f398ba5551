#include "models/memory/remote/memory_bridge.h"

#include <cstring>

#include "models/memory/remote/line_payload.h"

namespace weft {
namespace {

constexpr SourceId kFromFabric{0};
constexpr SourceId kFromCrossbar{1};

}  // namespace

MemoryBridge::MemoryBridge(const ModuleName& name, ClockDomain& domain, SourceId crossbar_port,
                           const AddressSpace& memory, bool moves_data)
    : Clocked(name, domain, Role::Edge),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kFromFabric, [this, &payload] { split(payload); });
             }),
      crossbar_port_(crossbar_port),
      memory_(memory),
      moves_data_(moves_data) {}

void MemoryBridge::split(Payload& payload) {
  if (payload.get_extension<KernelAccess>() == nullptr &&
      fabric.turn_away(payload, payload.is_write())) {
    return;
  }
  Burst& burst = bursts_.take();
  burst = {&payload, 0};
  const std::size_t size = payload.get_data_length();
  (payload.is_read() ? sent_ : received_).add(size);
  const auto* copy = payload.get_extension<CopyOrigin>();
  payloads_taken_ += copy != nullptr && copy->is_fill ? 0 : 1;
  using Origin = MemoryRequest::Origin;
  const Origin with_host = payload.is_write() ? Origin::Upload : Origin::Download;
  const Origin origin = copy != nullptr && copy->is_with_host ? with_host : Origin::Fabric;
  const Cycles cycle = domain().current_cycle();
  for (std::size_t done = 0; done < size; ++burst.lines_awaited) {
    Request& request = lines_.take();
    request.bytes = cut_line(payload, done, request);
    request.line = memory_.name_of(request.line);
    request.offset = static_cast<unsigned>((payload.get_address() + done) % kLineBytes);
    request.requester = crossbar_port_;
    request.origin = origin;
    // The frame has these bytes already, or newer ones if the host program has written to it.
    request.moves_data = moves_data_ && !(payload.is_write() && moves_page(payload));
    request.burst = &burst;
    requests->receive(cycle, crossbar_port_, &request);
    done += request.bytes.size();
  }
}

Cycles MemoryBridge::advance(Cycles end) {
  while (replies.next_arrival() < end) {
    const Cycles arrival = replies.next_arrival();
    auto& request = static_cast<Request&>(*replies.pop());
    if (request.burst->payload->is_read()) {
      std::memcpy(request.bytes.data(), &request.data[request.offset], request.bytes.size());
    }
    Burst& burst = *request.burst;
    if (--burst.lines_awaited == 0) {
      agenda_.at(end_of(arrival), kFromCrossbar,
                 [this, payload = burst.payload] { fabric.answer(*payload); });
      bursts_.give_back(burst);
    }
    lines_.give_back(request);
  }
  return replies.next_arrival();
}

}  // namespace weft
