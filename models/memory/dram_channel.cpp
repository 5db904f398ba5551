#include "models/memory/dram_channel.h"

#include "sim/core/schema.h"

namespace weft {

void DramChannel::Params::describe(Schema& schema) {
  schema.number("size", size, {4_KiB, kMaxGpuMemory}, "The GPU's memory");
  schema.number("channels", channels, {1, 1024}, "Channels, which share the bandwidth evenly");
  schema.number("bandwidth", bandwidth, {100_MBps, 1'000'000_GBps},
                "Sustained rate of all channels, reads and writes together");
  schema.number("latency", latency, {1_ns, 1_ms}, "What an L2 miss adds to a load");
}

Cycles DramChannel::Params::way_there(const Clock& clock) const {
  return std::max(1_cycles, Cycles{clock.cycle_at(latency).count() / 2});
}

Cycles DramChannel::Params::way_back(const Clock& clock) const {
  return std::max(1_cycles, clock.cycle_at(latency) - way_there(clock));
}

DramChannel::DramChannel(const ModuleName& name, ClockDomain& domain, const Params& params,
                         SourceId id)
    : Clocked(name, domain),
      id_(id),
      way_back_(params.way_back(domain.clock())),
      bus_(static_cast<double>(domain.clock().frequency().count()) * kSectorBytes *
           params.channels / static_cast<double>(params.bandwidth.count())) {}

Cycles DramChannel::advance(Cycles end) {
  while (accesses.next_arrival() < end) {
    const Cycles arrival = accesses.next_arrival();
    DramAccess* access = accesses.pop();
    (access->is_write ? written_bytes_ : read_bytes_).add(Bytes{kSectorBytes} * access->sectors);
    slices[static_cast<int>(access->slice)]->receive(
        bus_.take(arrival, access->sectors) + way_back_, id_, access);
  }
  return accesses.next_arrival();
}

}  // namespace weft
