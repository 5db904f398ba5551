#include "models/interconnect/link.h"

#include <fmt/format.h>

#include "sim/core/schema.h"

namespace weft {

void Link::Params::describe(Schema& schema) {
  schema.number("rate", rate, {1_MBps, 1'000'000_GBps}, "Each way, before packet overhead");
  schema.number("latency", latency, {0_ns, 1000_ms}, "One way, from end to end");
  schema.number("payload", payload, {4_B, 4_KiB}, "The most data in one packet");
  schema.number("overhead", overhead, {0_B, 4_KiB}, "Header and framing of each packet");
}

Link::Link(const ModuleName& name, const Params& params,
           const std::array<std::string, 2>& end_names, std::vector<Span>* spans, Jitter jitter)
    : Component(name),
      ends{FabricPort{"first", entry_at(0)}, FabricPort{"second", entry_at(1)}},
      params_(params),
      jitter_(jitter),
      wires_{Wire{SerialResource{params.latency}}, Wire{SerialResource{params.latency}}} {
  for (std::size_t end = 0; end < 2; ++end) {
    const std::string& from = end_names[end];
    const std::string& to = end_names[1 - end];
    wires_[end].record.from = from;
    wires_[end].record.to = to;
    wires_[end].record.rate = params.rate;
    wires_[end].track = Track(spans, "links", fmt::format("{} > {}", from, to));
  }
}

void Link::reset_records() {
  for (Wire& wire : wires_) {
    wire.record.payload = wire.record.wire = 0_B;
    wire.record.busy = {};
    wire.record.packets = 0;
  }
}

// Each wire has one sender, whose order is already fixed, so a link needs no events of its own.
FabricPort::Handler Link::entry_at(std::size_t end) {
  return [this, end](Payload& payload, Leg leg, Time delay) {
    const Time sent = occupy(wires_[end], payload, leg, now() + delay);
    const Time latency = params_.latency + jitter_.of(end).delay(sent, params_.latency);
    ends[1 - end].send(payload, leg, sent + latency - now());
  };
}

Time Link::occupy(Wire& wire, const Payload& payload, Leg leg, Time ready) const {
  // Writes are posted: the response stands for credits that ride on other packets.
  if (payload.is_write() && leg == Leg::Response) {
    return ready;
  }
  const bool has_data = !payload.is_read() || leg == Leg::Response;
  const Bytes data{has_data ? payload.get_data_length() : 0};
  const std::uint64_t packets = has_data ? divide_up(data.count(), params_.payload.count()) : 1;
  const Bytes size = data + params_.overhead * packets;
  const Interval sending = wire.use.take(ready, size / params_.rate);
  wire.record.payload += data;
  wire.record.wire += size;
  wire.record.packets += packets;
  wire.record.busy += sending.length();
  // Requests are so many and so short that the timeline gathers them from farther apart.
  wire.track.extend("packets", sending, has_data ? 100_ns : 10_us);
  return sending.end;
}

}  // namespace weft
