#pragma once

#include <map>
#include <optional>

#include "models/interconnect/link.h"
#include "models/interconnect/multicast_params.h"
#include "models/interconnect/routing.h"
#include "sim/runtime/system_info.h"

namespace weft {

/// The graph of a machine's links, and the route that every packet takes through it.
///
/// Two GPUs talk over NVLink if a path of NVLinks joins them, which may lead through other GPUs.
/// All else goes over PCIe, where only switches and the host forward. Within those rules, the
/// routing policy decides.
class Topology {
 public:
  enum class Kind { Pcie, Nvlink };
  enum class NvlinkShape { Switch, Ring, AllToAll };

  struct ListedLink {
    std::string from;
    std::string to;
    Kind kind = Kind::Pcie;
    std::optional<Bandwidth> rate;
    std::optional<Time> latency;

    void describe(Schema& schema);
  };

  struct Params {
    NvlinkShape nvlink = NvlinkShape::Switch;
    unsigned pcie_switches = 0;
    Time switch_latency = 0_ns;
    std::map<unsigned, std::string> switches;
    std::map<unsigned, ListedLink> links;
    PolicyChoice<Routing> routing{};
    MulticastParams multicast{};

    void describe(Schema& schema);
  };

  struct Surroundings {
    unsigned gpus;
    PeerAccess peer_access;
    Link::Params pcie;
    Link::Params nvlink;
  };

  /// The GPUs come first, then the host, then the switches.
  using Node = std::size_t;

  struct Edge {
    std::array<Node, 2> ends;
    Kind kind;
    Link::Params link;
  };

  /// One direction of an edge.
  struct Hop {
    std::size_t edge;
    std::size_t end;  ///< The one that it leaves from.
  };

  /// Throws SettingError, with a key under `topology`.
  Topology(const Params& params, const Surroundings& surroundings);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] Node host() const { return surroundings_.gpus; }
  [[nodiscard]] Node node_of(std::optional<GpuId> gpu) const {
    return gpu ? index_of(*gpu) : host();
  }

  /// The hops that leave a node, in the order of its ports.
  [[nodiscard]] const std::vector<Hop>& ports_of(Node node) const { return ports_[node]; }
  /// `to` is a GPU or the host, other than `from`.
  [[nodiscard]] std::size_t port_towards(Node from, Node to) const {
    return next_port_[to][from].value();
  }
  /// The same, or none if there is no such way, as from an NVLink switch to the host.
  [[nodiscard]] std::optional<std::size_t> find_port(Node from, Node to) const {
    return next_port_[to][from];
  }
  [[nodiscard]] std::vector<Hop> route(Node from, Node to) const;
  [[nodiscard]] PeerAccess peer_access(GpuId from, GpuId to) const;
  /// The first NVLink switch that has a link to each GPU, unless multicast is switched off.
  [[nodiscard]] std::optional<Node> multicast_switch() const { return multicast_switch_; }
  [[nodiscard]] std::optional<std::size_t> port_to_neighbour(Node from, Node to) const;

 private:
  Node add_node(std::string name);
  void add_edge(const Edge& edge);
  void add_pcie_tree(unsigned switches);
  void add_nvlinks(NvlinkShape shape);
  void add_listed_switch(const std::string& key, const std::string& name);
  void add_listed_link(const std::string& key, const ListedLink& listed);
  [[nodiscard]] Node node_named(const std::string& key, const std::string& name) const;
  [[nodiscard]] std::uint64_t cost_of(Hop hop, const Routing& routing) const;
  /// The cost of each node's best path, over links of one kind.
  [[nodiscard]] std::vector<std::optional<std::uint64_t>> distances(Node to, Kind kind,
                                                                    const Routing& routing) const;
  void find_routes(Node to, Kind kind, Routing& routing);
  [[nodiscard]] bool joins_all_gpus(Node node) const;
  [[nodiscard]] bool forwards(Node node, Kind kind) const {
    return kind == Kind::Nvlink || node >= host();
  }
  [[nodiscard]] Node far_end(Hop hop) const { return edges_[hop.edge].ends[1 - hop.end]; }

  Surroundings surroundings_;
  std::optional<Node> multicast_switch_;
  std::vector<std::string> names_;
  std::vector<Edge> edges_;
  std::vector<std::vector<Hop>> ports_;
  std::vector<std::vector<std::optional<std::size_t>>> next_port_;  ///< By destination, then node.
};

}  // namespace weft
