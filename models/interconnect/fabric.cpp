#include "models/interconnect/fabric.h"

namespace weft {

Fabric::Fabric(const ModuleName& name, const Topology& topology, const Surroundings& surroundings)
    : Component(name), topology_(topology) {
  const std::vector<std::string>& names = topology.names();
  for (const Topology::Edge& edge : topology.edges()) {
    links_.emplace_back(numbered("link", links_.size()).c_str(), edge.link,
                        std::array{names[edge.ends[0]], names[edge.ends[1]]},
                        surroundings.observers, links_.size(),
                        surroundings.jitter.of(links_.size()));
  }
  for (Topology::Node node = topology.host(); node < names.size(); ++node) {
    // The root complex has more ports: one for each device, and the last for the host's memory.
    const bool is_host = node == topology.host();
    const std::size_t links = topology.ports_of(node).size();
    const auto routes = [&topology, devices = surroundings.devices, node, links](Address address) {
      if (is_multicast(address)) {
        return node == topology.multicast_switch() ? links : Switch::kNoPort;
      }
      const Location location = allocated_on(address);
      if (location && topology.node_of(location) >= topology.host()) {
        return Switch::kNoPort;
      }
      if (const Topology::Node to = topology.node_of(location); to != node) {
        return topology.find_port(node, to).value_or(Switch::kNoPort);
      }
      const auto device = std::ranges::find_if(
          devices, [&](const Allocation& window) { return window.holds(address, 1_B); });
      return links + static_cast<std::size_t>(device - devices.begin());
    };
    const std::size_t of_multicast = node == topology.multicast_switch() ? 1 : 0;
    Switch& hub =
        switches_.emplace_back(numbered("switch", switches_.size()).c_str(),
                               links + (is_host ? surroundings.devices.size() + 1 : of_multicast),
                               is_host ? Time{} : surroundings.switch_latency, routes);
    for (std::size_t port = 0; port < links; ++port) {
      hub.ports[port].connect(end_at(node, port));
    }
  }
}

std::vector<LinkRecord> Fabric::records() const {
  std::vector<LinkRecord> records;
  for (const Link& link : links_) {
    for (const LinkRecord& direction : link.records()) {
      records.push_back(direction);
    }
  }
  return records;
}

void Fabric::reset_records() {
  for (Link& link : links_) {
    link.reset_records();
  }
}

LinkRecord Fabric::busiest_hop(GpuId from, std::optional<GpuId> to) const {
  std::vector<LinkRecord> hops;
  for (const Topology::Hop hop : topology_.route(topology_.node_of(from), topology_.node_of(to))) {
    hops.push_back(links_[hop.edge].records()[hop.end]);
  }
  return *std::max_element(hops.begin(), hops.end(),
                           [](auto& a, auto& b) { return a.busy < b.busy; });
}

Time Fabric::backlog_to_host(GpuId from) const {
  Time backlog;
  for (const Topology::Hop hop : topology_.route(topology_.node_of(from), topology_.host())) {
    backlog = std::max(backlog, links_[hop.edge].wire_from(hop.end).backlog(now()));
  }
  return backlog;
}

FabricPort& Fabric::end_at(Topology::Node node, std::size_t port) {
  const Topology::Hop hop = topology_.ports_of(node)[port];
  return links_[hop.edge].ends[hop.end];
}

}  // namespace weft
