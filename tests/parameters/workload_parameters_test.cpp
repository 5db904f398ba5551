// Every parameter of every workload changes some result.
#include <set>
#include "tests/parameters/sensitivity.h"
#include "tests/workloads/runs.h"
#include "workloads/catalog.h"

namespace weft::test {
namespace {

Strings in_workload(const Strings& settings) {
  Strings all;
  for (const std::string& setting : settings) {
    all.push_back(setting.starts_with("system.") ? setting : "workload." + setting);
  }
  return all;
}

struct WorkloadCase {
  Strings prefixes;
  Strings settings;
};

Strings idle_in(const std::string& name, const std::vector<WorkloadCase>& cases,
                const Strings& values) {
  const Strings small{"name=" + name, "system.gpu.sms=2", "system.gpu.l2.size=256KiB"};
  std::vector<Scenario> scenarios;
  scenarios.reserve(cases.size());
  for (const WorkloadCase& one : cases) {
    scenarios.push_back({one.prefixes, in_workload(small + one.settings), observe_workload});
  }
  Trials trials;
  for (const std::string& value : in_workload(values + Strings{"output=another"})) {
    trials[value.substr(0, value.find('='))] = {value};
  }
  return idle_parameters("workload", scenarios, trials);
}

using testing::IsEmpty;

TEST(SlowParameters, EachOfAesChangesAResult) {
  const Scratch folder;
  const std::string zeros(32, '0');
  const Strings text{"size=512", "chunk=128", "iv=" + zeros};
  const Strings relay = text + Strings{"sync=spinlock", "system.gpus=4"};
  EXPECT_THAT(
      idle_in("aes",
              {{{""}, text + Strings{"system.gpus=2"}},
               {{"iv", "fused_kernel"}, text + Strings{"mode=ctr", "mapping=data"}},
               {{"relay."}, relay + Strings{"system.peer_access=nvlink"}},
               {{"relay.rings", "relay.flags"}, relay}},
              {"key=" + zeros, "iv=" + std::string(32, '1'),
               "input=" + folder.write("text", std::string(512, 'x')), "relay.blocks=2",
               "relay.in_flight=1", "relay.sleep=1us", "relay.rings=host", "relay.flags=host"}),
      IsEmpty());
}

TEST(SlowParameters, EachOfFieldChangesAResult) {
  const Scratch folder;
  const std::string one = folder.write("one", "5\n6\n");
  const std::string other = folder.write("other", "7\n8\n");
  EXPECT_THAT(idle_in("field",
                      {{{""}, {"elements=600"}},
                       {{"input_", "fusion", "transfer"},
                        {"op=mul_add", "input_a=" + one, "input_b=" + one, "input_c=" + one}},
                       {{"arithmetic"}, {"op=add", "elements=4"}}},
                      {"input_a=" + other, "input_b=" + other, "input_c=" + other, "host_cost=1us",
                       "batch=100"}),
              IsEmpty());
}

TEST(SlowParameters, EachOfNttChangesAResult) {
  const Scratch folder;
  EXPECT_THAT(
      idle_in("ntt", {{{""}, {"elements=4"}}}, {"input=" + folder.write("n", "1\n2\n3\n4\n")}),
      IsEmpty());
}

TEST(SlowParameters, EachOfR1csChangesAResult) {
  const Scratch folder;
  const std::string stem = data_directory() / "configs" / "circuits" / "hash_chain.";
  // The top byte of the first coefficient, and of the second value.
  const auto altered = [&](const std::string& extension, std::size_t offset) {
    std::string bytes = read_text(stem + extension, 1_MiB);
    bytes.at(offset) = 1;
    return folder.write(extension, bytes);
  };
  EXPECT_THAT(idle_in("r1cs", {{{""}, {"circuit=" + stem + "r1cs", "witness=" + stem + "wtns"}}},
                      {"circuit=" + altered("r1cs", 63), "witness=" + altered("wtns", 139)}),
              IsEmpty());
}

const std::map<std::string, unsigned> kSuiteSizes{
    {"atax", 128},   {"attention", 64}, {"bfs", 64},    {"bicg", 128},     {"collective", 8192},
    {"conv", 64},    {"fft", 32},       {"fir", 64},    {"floyd", 32},     {"kmeans", 1024},
    {"matmul", 128}, {"msm", 4},        {"nbody", 32},  {"nw", 32},        {"pagerank", 64},
    {"sort", 64},    {"spmv", 64},      {"stencil", 8}, {"transpose", 32}, {"walsh", 4096}};

TEST(SlowParameters, EachOfTheSuiteChangesAResult) {
  const Scratch folder;
  const std::string graph = "input=" + folder.write("graph", "0 1\n1 2\n");
  const Strings terms{"points=" + folder.write("p", "1\n2\n"), "scalars=" + folder.write("s", "3")};
  for (const auto& [name, size] : kSuiteSizes) {
    std::vector<WorkloadCase> cases{{{""}, {"size=" + std::to_string(size)}}};
    if (name == "msm") {
      cases.push_back({{"points", "scalars"}, terms});
    } else if (name == "collective") {
      cases.push_back({{"operation", "algorithm", "through_host"}, {"size=64", "system.gpus=3"}});
    } else if (std::set<std::string>{"bfs", "floyd", "pagerank", "spmv"}.contains(name)) {
      cases.push_back({{"undirected"}, {graph}});
    }
    EXPECT_THAT(
        idle_in(name, cases,
                {graph, "source=5", "blocks=1", "points=" + folder.write("other-p", "0\n0\n"),
                 "scalars=" + folder.write("other-s", "4")}),
        IsEmpty())
        << name;
  }
}

TEST(Parameters, NoWorkloadIsLeftOutAbove) {
  EXPECT_EQ(workload_catalog().size(), 4 + kSuiteSizes.size());
}

}  // namespace
}  // namespace weft::test
