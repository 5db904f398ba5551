#pragma once

#include <deque>

#include "models/interconnect/switch.h"
#include "models/interconnect/topology.h"
#include "sim/memory/address.h"

namespace weft {

/// A topology's links and switches, with the host's root complex. Whatever has TLM-2.0 sockets can
/// stand at the GPUs' places and at the host memory's.
class Fabric final : public Component {
 public:
  struct Surroundings {
    Time switch_latency{};
    const Observers& observers = Observers::none();
    Jitter jitter{};
    std::vector<Allocation> devices{};  ///< Each gets a port of the root complex.
  };

  /// `topology` must outlive it.
  Fabric(const ModuleName& name, const Topology& topology, const Surroundings& surroundings);

  FabricPort& host_memory() { return switches_.front().ports.back(); }
  FabricPort& device(std::size_t index) {
    return switches_.front().ports.at(topology_.ports_of(topology_.host()).size() + index);
  }
  /// Of the topology's multicast switch, which it must have.
  FabricPort& multicast_port() {
    return switches_.at(topology_.multicast_switch().value() - topology_.host()).ports.back();
  }
  /// The end of a link at which a GPU has this port.
  FabricPort& end_at(GpuId gpu, std::size_t port) { return end_at(topology_.node_of(gpu), port); }

  [[nodiscard]] const Link& link(std::size_t edge) const { return links_[edge]; }
  /// For how long a packet from the GPU to the host would now wait behind others.
  [[nodiscard]] Time backlog_to_host(GpuId from) const;
  /// Both directions of each link.
  [[nodiscard]] std::vector<LinkRecord> records() const;
  void reset_records();

  /// The direction of a link, on the way between two different places, that has been busiest.
  [[nodiscard]] LinkRecord busiest_hop(GpuId from, std::optional<GpuId> to) const;

 private:
  FabricPort& end_at(Topology::Node node, std::size_t port);

  const Topology& topology_;
  std::deque<Link> links_;
  std::deque<Switch> switches_;  ///< The first is the root complex.
};

}  // namespace weft
