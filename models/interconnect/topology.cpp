#include "models/interconnect/topology.h"

#include <fmt/format.h>

#include <queue>

#include "sim/core/schema.h"
#include "sim/core/text.h"

namespace weft {
namespace {

constexpr unsigned kMostSwitches = 256;
constexpr unsigned kMostListedLinks = 1024;

}  // namespace

void Topology::ListedLink::describe(Schema& schema) {
  schema.text("from", from, "One end: host, a GPU such as gpu0, or one of the switches");
  schema.text("to", to, "The other end");
  schema.choice("kind", kind, {{"pcie", Kind::Pcie}, {"nvlink", Kind::Nvlink}},
                "Which of the system's two kinds of link it is");
  schema.number("rate", rate, {1_MBps, 1'000'000_GBps}, "In place of its kind's");
  schema.number("latency", latency, {0_ns, 1000_ms}, "In place of its kind's");
}

void Topology::Params::describe(Schema& schema) {
  static const std::string kNoName;
  static const ListedLink kNoLink;
  schema.choice("nvlink", nvlink,
                {{"switch", NvlinkShape::Switch},
                 {"ring", NvlinkShape::Ring},
                 {"all-to-all", NvlinkShape::AllToAll}},
                "With NVLink, how the GPUs are joined; a GPU's links share its NVLink rate");
  schema.number("pcie_switches", pcie_switches, {0, kMaxGpus},
                "PCIe switches, each with one uplink for its share of the GPUs");
  schema.number("switch_latency", switch_latency, {0_ns, 1000_ms},
                "What each switch adds, one way");
  routing.describe(schema, "routing", "Picks each path, where there are several");
  schema.group("multicast", multicast);
  schema.list("switches", switches, kNoName, kMostSwitches, "Names of switches, for links");
  schema.list("links", links, kNoLink, kMostListedLinks,
              "All the links, in place of the shapes above: from, to, kind, rate, latency");
}

Topology::Topology(const Params& params, const Surroundings& surroundings)
    : surroundings_(surroundings) {
  for (unsigned gpu = 0; gpu < surroundings.gpus; ++gpu) {
    add_node(place_name(GpuId{gpu}));
  }
  add_node(place_name(std::nullopt));
  for (const auto& [index, name] : params.switches) {
    add_listed_switch(fmt::format("topology.switches.{}", index), name);
  }
  for (const auto& [index, link] : params.links) {
    add_listed_link(fmt::format("topology.links.{}", index), link);
  }
  if (params.links.empty()) {
    if (!params.switches.empty()) {
      throw SettingError("topology.switches", "no link leads to them; list topology.links as well");
    }
    if (params.nvlink != NvlinkShape::Switch && surroundings.peer_access != PeerAccess::Nvlink) {
      throw SettingError("topology.nvlink", "this system has no NVLink; set peer_access to nvlink");
    }
    add_pcie_tree(std::min(params.pcie_switches, surroundings.gpus));
    add_nvlinks(params.nvlink);
  }

  next_port_.assign(host() + 1, std::vector<std::optional<std::size_t>>(names_.size()));
  const std::unique_ptr<Routing> routing = params.routing.make();
  for (Node to = 0; to <= host(); ++to) {
    find_routes(to, Kind::Pcie, *routing);
    find_routes(to, Kind::Nvlink, *routing);
  }
  for (Node gpu = 0; gpu < host(); ++gpu) {
    if (!next_port_[host()][gpu]) {
      throw SettingError("topology.links",
                         fmt::format("{} is unreachable: no PCIe path leads to it from the host; "
                                     "add a link, or lower system.gpus",
                                     names_[gpu]));
    }
  }
  for (Node node = names_.size() - 1; node > host() && params.multicast.is_enabled; --node) {
    multicast_switch_ = joins_all_gpus(node) ? node : multicast_switch_;
  }
}

bool Topology::joins_all_gpus(Node node) const {
  return host() == static_cast<Node>(std::ranges::count_if(ports_[node], [&](Hop hop) {
           return edges_[hop.edge].kind == Kind::Nvlink && far_end(hop) < host();
         }));
}

std::optional<std::size_t> Topology::port_to_neighbour(Node from, Node to) const {
  const auto hop = std::ranges::find_if(ports_[from], [&](Hop one) { return far_end(one) == to; });
  return hop == ports_[from].end() ? std::nullopt
                                   : std::optional<std::size_t>{hop - ports_[from].begin()};
}

std::vector<Topology::Hop> Topology::route(Node from, Node to) const {
  std::vector<Hop> hops;
  for (Node node = from; node != to; node = far_end(hops.back())) {
    hops.push_back(ports_[node][port_towards(node, to)]);
  }
  return hops;
}

PeerAccess Topology::peer_access(GpuId from, GpuId to) const {
  if (from == to) {
    return PeerAccess::Nvlink;
  }
  const Hop first = ports_[node_of(from)][port_towards(node_of(from), node_of(to))];
  return std::min(surroundings_.peer_access,
                  edges_[first.edge].kind == Kind::Nvlink ? PeerAccess::Nvlink : PeerAccess::Pcie);
}

Topology::Node Topology::add_node(std::string name) {
  names_.push_back(std::move(name));
  ports_.emplace_back();
  return names_.size() - 1;
}

void Topology::add_edge(const Edge& edge) {
  for (std::size_t end = 0; end < edge.ends.size(); ++end) {
    ports_[edge.ends[end]].push_back({edges_.size(), end});
  }
  edges_.push_back(edge);
}

void Topology::add_pcie_tree(unsigned switches) {
  const Node first_switch = names_.size();
  for (unsigned index = 0; index < switches; ++index) {
    add_edge({{host(), add_node(fmt::format("switch{}", index))}, Kind::Pcie, surroundings_.pcie});
  }
  for (Node gpu = 0; gpu < host(); ++gpu) {
    const Node above = switches == 0 ? host() : first_switch + gpu * switches / host();
    add_edge({{above, gpu}, Kind::Pcie, surroundings_.pcie});
  }
}

void Topology::add_nvlinks(NvlinkShape shape) {
  const unsigned gpus = surroundings_.gpus;
  if (surroundings_.peer_access != PeerAccess::Nvlink || gpus == 1) {
    return;
  }
  Link::Params link = surroundings_.nvlink;
  if (shape == NvlinkShape::Switch) {
    const Node hub = add_node("nvswitch");
    for (Node gpu = 0; gpu < gpus; ++gpu) {
      add_edge({{hub, gpu}, Kind::Nvlink, link});
    }
    return;
  }
  const bool is_ring = shape == NvlinkShape::Ring;
  link.rate = Bandwidth{link.rate.count() / (is_ring ? std::min(2U, gpus - 1) : gpus - 1)};
  for (Node from = 0; from < gpus; ++from) {
    for (Node to = from + 1; to < gpus; ++to) {
      if (!is_ring || to == from + 1 || to - from == gpus - 1) {
        add_edge({{from, to}, Kind::Nvlink, link});
      }
    }
  }
}

void Topology::add_listed_switch(const std::string& key, const std::string& name) {
  if (name.empty() || std::find(names_.begin(), names_.end(), name) != names_.end()) {
    throw SettingError(key,
                       fmt::format("{} is taken or empty; choose another name", in_quotes(name)));
  }
  add_node(name);
}

void Topology::add_listed_link(const std::string& key, const ListedLink& listed) {
  Edge edge{{node_named(key + ".from", listed.from), node_named(key + ".to", listed.to)},
            listed.kind,
            listed.kind == Kind::Pcie ? surroundings_.pcie : surroundings_.nvlink};
  edge.link.rate = listed.rate.value_or(edge.link.rate);
  edge.link.latency = listed.latency.value_or(edge.link.latency);
  const auto refuse_if = [&](bool is_wrong, const char* problem) {
    if (is_wrong) {
      throw SettingError(
          key, fmt::format("{} to {}: {}", in_quotes(listed.from), in_quotes(listed.to), problem));
    }
  };
  const bool is_nvlink = edge.kind == Kind::Nvlink;
  refuse_if(edge.ends[0] == edge.ends[1], "a link needs two different ends");
  refuse_if(is_nvlink && surroundings_.peer_access != PeerAccess::Nvlink,
            "this system has no NVLink; set peer_access to nvlink");
  refuse_if(!is_nvlink && std::max(edge.ends[0], edge.ends[1]) < host(),
            "PCIe joins GPUs only through a switch or the host; add one, or use kind nvlink");
  for (const Node end : edge.ends) {
    refuse_if(is_nvlink && end == host(), "the host has no NVLink; use kind pcie");
    for (const Hop hop : ports_[end]) {
      refuse_if(end != edge.ends[1] && far_end(hop) == edge.ends[1],
                "this is a duplicate of an earlier link; remove one, and raise the other's rate");
      refuse_if(end > host() && edges_[hop.edge].kind != edge.kind,
                "a switch has links of one kind; add another switch");
    }
  }
  add_edge(edge);
}

Topology::Node Topology::node_named(const std::string& key, const std::string& name) const {
  const auto found = std::find(names_.begin(), names_.end(), name);
  if (found != names_.end()) {
    return static_cast<Node>(found - names_.begin());
  }
  if (name.empty()) {
    throw SettingError(key, "it is missing; name the host, a GPU or a switch");
  }
  throw SettingError(key,
                     fmt::format("{} is an unknown name; {}", in_quotes(name),
                                 name.starts_with("gpu")
                                     ? fmt::format("system.gpus gives gpu0 to gpu{}", host() - 1)
                                     : suggest(name, names_)));
}

std::uint64_t Topology::cost_of(Hop hop, const Routing& routing) const {
  const Link::Params& link = edges_[hop.edge].link;
  const std::uint32_t cost = routing.cost_of({link.rate, link.latency});
  if (cost == 0) {
    reject_answer(Routing::kKind, "gave a link no cost");
  }
  return cost;
}

// Dijkstra's search, outwards from the destination.
std::vector<std::optional<std::uint64_t>> Topology::distances(Node to, Kind kind,
                                                              const Routing& routing) const {
  using Reached = std::pair<std::uint64_t, Node>;
  std::vector<std::optional<std::uint64_t>> distance(names_.size());
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> open;
  distance[to] = 0;
  for (open.emplace(0, to); !open.empty();) {
    const auto [so_far, node] = open.top();
    open.pop();
    if (so_far != distance[node] || (node != to && !forwards(node, kind))) {
      continue;
    }
    for (const Hop hop : ports_[node]) {
      std::optional<std::uint64_t>& known = distance[far_end(hop)];
      const std::uint64_t further = so_far + cost_of(hop, routing);
      if (edges_[hop.edge].kind == kind && (!known || further < *known)) {
        known = further;
        open.emplace(further, far_end(hop));
      }
    }
  }
  return distance;
}

void Topology::find_routes(Node to, Kind kind, Routing& routing) {
  const auto distance = distances(to, kind, routing);
  for (Node node = 0; node < names_.size(); ++node) {
    std::vector<std::size_t> best_ports;
    std::vector<Node> neighbours;
    for (std::size_t port = 0; port < ports_[node].size(); ++port) {
      const Hop hop = ports_[node][port];
      const Node next = far_end(hop);
      if (edges_[hop.edge].kind == kind && distance[next] && (next == to || forwards(next, kind)) &&
          *distance[next] + cost_of(hop, routing) == distance[node]) {
        best_ports.push_back(port);
        neighbours.push_back(next);
      }
    }
    if (best_ports.empty()) {
      continue;
    }
    const std::size_t choice = best_ports.size() == 1 ? 0 : routing.choose({node, to, neighbours});
    if (choice >= best_ports.size()) {
      reject_answer(Routing::kKind, "chose a position beyond the fork's links");
    }
    next_port_[to][node] = best_ports[choice];
  }
}

}  // namespace weft
