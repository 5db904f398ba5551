#include "models/memory/memory_bridge.h"

#include <cstring>

namespace weft {
namespace {

constexpr SourceId kFromFabric{0};
constexpr SourceId kFromCrossbar{1};

}  // namespace

MemoryBridge::MemoryBridge(const ModuleName& name, ClockDomain& domain, SourceId crossbar_port,
                           bool moves_data)
    : Clocked(name, domain),
      fabric("fabric",
             [this](Payload& payload, Leg, Time delay) {
               agenda_.after(delay, kFromFabric, [this, &payload] { split(payload); });
             }),
      crossbar_port_(crossbar_port),
      moves_data_(moves_data) {}

void MemoryBridge::split(Payload& payload) {
  Burst& burst = bursts_.take();
  burst = {&payload, 0};
  const std::span<std::byte> bytes = bytes_of(payload);
  (payload.is_write() ? received_ : sent_).add(bytes.size());
  const Cycles cycle = domain().current_cycle();
  for (std::size_t done = 0; done < bytes.size(); ++burst.lines_awaited) {
    const std::uint64_t address = payload.get_address() + done;
    const auto offset = static_cast<unsigned>(address % kLineBytes);
    const unsigned count =
        std::min(kLineBytes - offset, static_cast<unsigned>(bytes.size() - done));
    Request& request = lines_.take();
    request.line = Address{address - offset};
    request.requester = crossbar_port_;
    request.written = ByteMask::of_range(offset, count);
    request.sectors = request.written.touched_sectors();
    request.is_write = payload.is_write();
    request.moves_data = moves_data_;
    request.burst = &burst;
    request.bytes = bytes.subspan(done, count);
    request.offset = offset;
    if (request.is_write) {
      std::memcpy(&request.data[offset], request.bytes.data(), count);
    }
    requests->receive(cycle, crossbar_port_, &request);
    done += count;
  }
}

Cycles MemoryBridge::advance(Cycles end) {
  while (replies.next_arrival() < end) {
    const Cycles arrival = replies.next_arrival();
    auto& request = static_cast<Request&>(*replies.pop());
    if (!request.is_write) {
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
