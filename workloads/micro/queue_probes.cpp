#include "workloads/micro/probes.h"

namespace weft::micro {
namespace {

constexpr unsigned kCalls = 32;
/// Long enough for the host to submit `kCalls` of anything.
constexpr Time kLongHeadStart = 1_ms;

Time median_time(Rig& rig, const std::function<Time()>& measure) {
  return from_seconds(rig.median([&] { return seconds(measure()); }));
}

Time share_of(Time whole, unsigned parts) { return Time{whole.count() / parts}; }

/// The host's time for each of many calls of `action`.
Time host_time(Rig& rig, const std::function<void()>& action) {
  const Time start = rig.runtime().now();
  for (unsigned i = 0; i < kCalls; ++i) {
    action();
  }
  return share_of(rig.runtime().now() - start, kCalls);
}

}  // namespace

Time empty_event_span(Rig& rig) {
  return median_time(rig, [&] { return rig.span([] {}); });
}

Time empty_kernel_span(Rig& rig) {
  return median_time(rig, [&] { return rig.span([&] { rig.launch("empty", {}); }); });
}

double seconds_per_block(Rig& rig) {
  constexpr unsigned kBlocks = 50'000;
  const auto grid = [&](unsigned blocks) {
    return rig.span([&] { rig.launch("empty", {{blocks}, {isa::kWarpSize}}); });
  };
  return rig.median([&] { return seconds(grid(1 + kBlocks) - grid(1)) / kBlocks; });
}

Time event_hop(Rig& rig) {
  Runtime& runtime = rig.runtime();
  const std::array streams{rig.stream(), runtime.create_stream(GpuId{})};
  const EventId event = runtime.create_event(GpuId{});
  const auto ping_pong = [&] {
    for (unsigned hop = 0; hop < kCalls; ++hop) {
      runtime.launch_with(streams.at(hop % 2), rig.kernel("empty"), {});
      runtime.record(streams.at(hop % 2), event);
      runtime.wait(streams.at(1 - hop % 2), event);
    }
  };
  return median_time(rig, [&] { return share_of(rig.span(ping_pong, kLongHeadStart), kCalls); });
}

Time pinned_copy_span(Rig& rig, Bytes size) {
  const Address host = Address::of(rig.runtime().allocate_pinned(size).data());
  const Address device = rig.allocate(size);
  const auto copy = [&](Address to, Address from) {
    return rig.span([&] { rig.runtime().copy(rig.stream(), to, from, size); });
  };
  return median_time(rig, [&] {
    const Time up = copy(device, host);
    return share_of(up + copy(host, device), 2);
  });
}

double pageable_rate(Rig& rig, bool upwards) {
  std::vector<std::byte> host((16_MiB).count());
  const Address device = rig.allocate(Bytes{host.size()});
  return rig.median([&] {
    const Time start = rig.runtime().now();
    upwards ? rig.upload(device, host) : rig.download(host, device);
    return static_cast<double>(host.size()) / seconds(rig.runtime().now() - start);
  });
}

Time host_call_cost(Rig& rig, HostCall call) {
  Runtime& runtime = rig.runtime();
  const Bytes size = 64_KiB;
  const Address host = Address::of(runtime.allocate_pinned(size).data());
  const Address device = rig.allocate(size);
  const StreamId other = runtime.create_stream(GpuId{});
  const EventId event = runtime.create_event(GpuId{});
  const KernelId empty = rig.kernel("empty");
  const std::map<HostCall, std::function<void()>> actions{
      {HostCall::Launch, [&] { runtime.launch_with(rig.stream(), empty, {}); }},
      {HostCall::Copy, [&] { runtime.copy(rig.stream(), device, host, size); }},
      {HostCall::Event,
       [&] {
         runtime.record(rig.stream(), event);
         runtime.wait(other, event);
       }},
      {HostCall::Synchronize, [&] { runtime.synchronize(other); }}};
  return median_time(rig, [&] {
    rig.hold(rig.stream(), kLongHeadStart);
    const Time each = host_time(rig, actions.at(call));
    runtime.synchronize(rig.stream());
    runtime.synchronize(other);
    return call == HostCall::Event ? share_of(each, 2) : each;
  });
}

Time launch_round_trip(Rig& rig) {
  rig.kernel("empty");
  return median_time(rig, [&] {
    return host_time(rig, [&] {
      rig.launch("empty", {});
      rig.runtime().synchronize(rig.stream());
    });
  });
}

}  // namespace weft::micro
