#include <random>
#include <set>

#include "models/interconnect/topology.h"
#include "tests/policies/catalog.h"

namespace weft::test {
namespace {

/// GPUs with a PCIe link each, joined by these NVLinks. A slow one has a tenth of the rate.
struct NvlinkGraph {
  void join(const std::string& from, const std::string& to, bool is_slow = false) {
    add({from, to, Topology::Kind::Nvlink, is_slow ? 10_GBps : 100_GBps, 10_ns});
  }
  void add(const Topology::ListedLink& link) {
    params.links[static_cast<unsigned>(params.links.size())] = link;
  }
  [[nodiscard]] Topology routed_by(const std::string& routing, unsigned gpus) const {
    NvlinkGraph whole = *this;
    whole.params.routing = PolicyChoice<Routing>(routing);
    for (unsigned gpu = 0; gpu < gpus; ++gpu) {
      whole.add({"host", "gpu" + std::to_string(gpu), Topology::Kind::Pcie, {}, {}});
    }
    return {whole.params, {gpus, PeerAccess::Nvlink, {}, {}}};
  }

  Topology::Params params;
};

std::vector<std::string> way(const Topology& topology, Topology::Node from, Topology::Node to) {
  std::vector<std::string> names;
  for (const Topology::Hop hop : topology.route(from, to)) {
    names.push_back(topology.names()[topology.edges()[hop.edge].ends[1 - hop.end]]);
  }
  return names;
}

TEST(Routing, TheFastestWayMayBeLonger) {
  NvlinkGraph graph;
  graph.join("gpu0", "gpu2", true);
  graph.join("gpu0", "gpu1");
  graph.join("gpu1", "gpu2");
  EXPECT_THAT(way(graph.routed_by("fewest-hops", 3), 0, 2), ElementsAre("gpu2"));
  EXPECT_THAT(way(graph.routed_by("fastest", 3), 0, 2), ElementsAre("gpu1", "gpu2"));
}

TEST(Routing, SpreadingUsesBothOfTwoSwitches) {
  NvlinkGraph graph;
  graph.params.switches = {{0, "left"}, {1, "right"}};
  for (const char* gpu : {"gpu0", "gpu1", "gpu2"}) {
    graph.join(gpu, "left");
    graph.join(gpu, "right");
  }
  EXPECT_THAT(way(graph.routed_by("fewest-hops", 3), 0, 1), ElementsAre("left", "gpu1"));
  EXPECT_THAT(way(graph.routed_by("spread", 3), 0, 1), ElementsAre("right", "gpu1"));
  EXPECT_THAT(way(graph.routed_by("spread", 3), 0, 2), ElementsAre("left", "gpu2"));
}

void expect_ways_without_loops(const Topology& topology) {
  for (Topology::Node from = 0; from < topology.host(); ++from) {
    for (Topology::Node to = from + 1; to < topology.host(); ++to) {
      const std::vector<std::string> stops = way(topology, from, to);
      EXPECT_EQ(stops.back(), topology.names()[to]);
      EXPECT_EQ(std::set(stops.begin(), stops.end()).size(), stops.size());
      EXPECT_THAT(stops, testing::Not(testing::Contains("host")));
    }
  }
}

TEST(Routing, EveryPolicyArrivesInRandomGraphs) {
  constexpr unsigned kGpus = 7;
  std::mt19937 random(4);
  for (unsigned round = 0; round < 10; ++round) {
    NvlinkGraph graph;
    for (unsigned to = 1; to < kGpus; ++to) {
      const auto parent = random() % to;
      for (unsigned from = 0; from < to; ++from) {
        if (from == parent || random() % 4 == 0) {
          graph.join("gpu" + std::to_string(from), "gpu" + std::to_string(to), random() % 2 == 0);
        }
      }
    }
    for (const std::string& name : policies_of<Routing>()) {
      SCOPED_TRACE(name);
      expect_ways_without_loops(graph.routed_by(name, kGpus));
    }
  }
}

}  // namespace
}  // namespace weft::test
