#include "tools/cuda/nvml/inventory.h"

#include <algorithm>

#include "models/platform/platform_params.h"

namespace weft::cuda::nvml {
namespace {

Card card_in(const PlatformParams& params, const Topology& topology, GpuId gpu,
             const DeviceInfo& device) {
  const std::vector<Topology::Hop> way = topology.route(topology.node_of(gpu), topology.host());
  Card card{gpu, device, params.gpu_at(index_of(gpu)).energy.idle,
            pcie_link_for(topology.edges()[way.front().edge].link.rate, device.architecture)};
  for (const Topology::Hop hop : std::span{way}.subspan(1)) {
    card.switches_above.push_back(
        static_cast<unsigned>(topology.edges()[hop.edge].ends.at(hop.end)));
  }
  return card;
}

/// As many as its rate fills, but no GPU gets more than a card can have.
std::uint64_t nvlinks_in(const Topology& topology, const Topology::Edge& edge) {
  constexpr unsigned kMostNvlinks = 18;
  std::uint64_t count = edge.link.rate.count() / kNvlinkRate.count();
  for (const Topology::Node end : edge.ends) {
    if (end < topology.host()) {
      const auto bundles = std::ranges::count_if(topology.ports_of(end), [&](Topology::Hop hop) {
        return topology.edges()[hop.edge].kind == Topology::Kind::Nvlink;
      });
      count = std::min(count, kMostNvlinks / static_cast<std::uint64_t>(bundles));
    }
  }
  return std::max<std::uint64_t>(count, 1);
}

void add_nvlinks(const Topology& topology, std::vector<Card>& cards) {
  std::vector<unsigned> used_ports(topology.names().size());
  const auto end_at = [&](Topology::Node node) {
    const auto number = static_cast<unsigned>(node);
    return NvlinkEnd{node < topology.host() ? std::optional{GpuId{number}} : std::nullopt, number,
                     used_ports[node]++};
  };
  for (const Topology::Edge& edge : topology.edges()) {
    const std::uint64_t count =
        edge.kind == Topology::Kind::Nvlink ? nvlinks_in(topology, edge) : 0;
    for (std::uint64_t link = 0; link < count; ++link) {
      const std::array ends{end_at(edge.ends[0]), end_at(edge.ends[1])};
      for (std::size_t near = 0; near < ends.size(); ++near) {
        if (ends.at(near).gpu) {
          cards[ends.at(near).node].nvlinks.push_back(ends.at(1 - near));
        }
      }
    }
  }
}

}  // namespace

PcieLink pcie_link_for(Bandwidth rate, unsigned architecture) {
  // A lane of the third generation, rounded up. Each later one has twice the rate.
  constexpr Bandwidth kLane = 985_MBps;
  constexpr PcieLink kBest{6, 16};
  PcieLink link{architecture >= 90 ? 5U : 4U, 1};
  while ((kLane.count() << (link.generation - 3)) * link.width < rate.count() &&
         (link.width < kBest.width || link.generation < kBest.generation)) {
    link = link.width < kBest.width ? PcieLink{link.generation, link.width * 2}
                                    : PcieLink{link.generation + 1, link.width};
  }
  return link;
}

Inventory::Inventory(const PlatformParams& params) : system(params.info()) {
  const Topology topology = params.make_topology();
  for (unsigned index = 0; index < system.gpu_count(); ++index) {
    cards.push_back(card_in(params, topology, GpuId{index}, system.devices[index]));
  }
  if (!params.unified) {
    add_nvlinks(topology, cards);
    return;
  }
  for (unsigned index = 1; index < params.gpus; ++index) {
    cards.front().idle += params.gpu_at(index).energy.idle;
  }
}

}  // namespace weft::cuda::nvml
