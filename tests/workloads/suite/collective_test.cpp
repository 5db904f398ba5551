#include <fmt/format.h>

#include <random>

#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

const Strings kCollective{"workload.name=collective", "system.gpu.sms=2",
                          "system.gpu.l2.size=1MiB"};
const Strings kOperations{"all-reduce", "all-gather", "reduce-scatter", "all-to-all"};

Strings collective_of(const std::string& operation, const std::string& algorithm) {
  return kCollective +
         Strings{"workload.operation=" + operation, "workload.algorithm=" + algorithm};
}

TEST(CollectiveWorkload, IsRightAtAnySizeOnAnyNumberOfGpus) {
  std::mt19937 random(5);
  for (unsigned trial = 0; trial < 32; ++trial) {
    const Strings settings =
        collective_of(kOperations[trial % 4], trial / 4 % 2 == 0 ? "ring" : "direct") +
        Strings{fmt::format("system.gpus={}", trial < 8 ? 1 : 2 + random() % 8),
                fmt::format("workload.size={}", 1 + random() % (trial / 8 == 1 ? 9 : 20'000))};
    EXPECT_EQ(json_result("suite-workload", settings, "functional").at("verified"), true);
  }
}

// From its third turn on, a collective uses the places of an earlier one.
TEST(SlowCollectiveWorkload, ReadsNothingStaleOnAnyFabric) {
  for (const Strings& system :
       {Strings{"system.peer_access=nvlink"}, Strings{"system.topology.nvlink=ring"},
        Strings{"system.peer_access=pcie"}, Strings{"system.preset=rtx4060ti"}}) {
    for (unsigned kind = 0; kind < 8; ++kind) {
      const Outcome outcome =
          weftsim({"run", "suite-workload", "--jitter", "3", "--diagnose"},
                  collective_of(kOperations[kind % 4], kind < 4 ? "ring" : "direct") + system +
                      Strings{"workload.size=9001", "workload.iterations=3"});
      EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
      EXPECT_THAT(outcome.out, testing::Not(HasSubstr("Warning")));
    }
  }
}

TEST(CollectiveWorkload, SendsWhatItsBusBandwidthSays) {
  constexpr double kBytes = 4 * 16384;
  for (const std::string& operation : kOperations) {
    const Json result = json_result(
        "suite-workload", collective_of(operation, "direct") + Strings{"workload.size=16384"});
    const Json& row = result.at("collectives").at(0);
    EXPECT_EQ(row.at("operation"), operation);
    EXPECT_EQ(row.at("bytes"), kBytes);
    // The rest is flags.
    EXPECT_NEAR(row.at("bus_bytes_per_s").get<double>() * row.at("time_s").get<double>(),
                result.at("between_gpus_bytes").get<double>() / 4, 0.02 * kBytes);
  }
}

TEST(CollectiveWorkload, ARingUsesOnlyTheLinksToTheNextGpu) {
  const Json result = json_result(
      "suite-workload", collective_of("all-to-all", "ring") + Strings{"workload.size=999"});
  std::set<std::string> pairs;
  for (const Json& traffic : result.at("traffic")) {
    if (traffic.at("from") != "host" && traffic.at("to") != "host") {
      pairs.insert(traffic.at("from").get<std::string>() + traffic.at("to").get<std::string>());
    }
  }
  EXPECT_THAT(pairs, ElementsAre("gpu0gpu1", "gpu1gpu2", "gpu2gpu3", "gpu3gpu0"));
}

TEST(CollectiveWorkload, KeepsItsNameInATraceOnAPageAndInARegion) {
  const Scratch folder;
  const Strings system{"system.gpus=2", "system.gpu.sms=2"};
  const Strings settings =
      system + Strings{"workload.name=collective", "workload.size=1024", "workload.iterations=3"};
  const Outcome live = weftsim({"run", "suite-workload", "--record-trace", folder.path("trace"),
                                "--json", folder.path("live"), "--html", folder.path("page")},
                               settings);
  EXPECT_THAT(live.out, HasSubstr("all-reduce  ring       4 KiB      2      3"));
  EXPECT_THAT(folder.read("page"), HasSubstr("<td>all-reduce</td><td>ring</td>"));
  const auto rows_in = [&](const std::string& file) {
    return Json::parse(folder.read(file)).at("collectives");
  };
  const Outcome replayed = weftsim(
      {"replay", folder.path("trace"), "--system", "h100", "--json", folder.path("again")}, system);
  ASSERT_EQ(replayed.status, 0) << replayed.err;
  EXPECT_EQ(rows_in("again"), rows_in("live"));

  // It has one rank of the first collective, and all of the others.
  weftsim({"run", "suite-workload", "--region", "launch:1-5", "--json", folder.path("part")},
          settings);
  EXPECT_EQ(rows_in("part").at(0).at("count"), 2);
}

}  // namespace
}  // namespace weft::test
