// The figures of each launch, and energy, end to end.
#include <numeric>

#include "tests/tools/sweep_fixture.h"
#include "tests/workloads/runs.h"

namespace weft::test {
namespace {

double sum_of(const Json& items, const std::string& key = "") {
  return std::accumulate(items.begin(), items.end(), 0.0, [&](double sum, const Json& item) {
    return sum + (key.empty() ? item : item.at(key)).get<double>();
  });
}

/// Four stages that share one GPU, and overlap there.
Json overlapping_stages(const Strings& settings = {}) {
  return json_result("aes-pipeline",
                     Strings{"system.gpus=1", "system.gpu.sms=2", "system.host.launch_call=0",
                             "system.host.event_call=0", "system.gpu.l2.size=64KiB",
                             "workload.size=96KiB", "workload.chunk=32KiB"} +
                         settings);
}

TEST(LaunchFigures, CountersAddUpWhileLaunchesOverlap) {
  const Json result = overlapping_stages();
  const Json& kernels = result.at("kernels");
  const Json& gpu = result.at("gpus").at(0);
  ASSERT_GT(sum_of(kernels, "end_s") - sum_of(kernels, "start_s"),
            1.2 * gpu.at("computing_s").get<double>());

  std::map<std::string, std::uint64_t> sums;
  for (const Json& kernel : kernels) {
    const Json& counters = kernel.at("counters");
    for (const auto& counter : counters.items()) {
      sums[counter.key()] += counter.value().get<std::uint64_t>();
    }
    // These are known without the counters, so another's share would show.
    EXPECT_EQ(counters.at("sm.warp_instructions"), kernel.at("warp_instructions"));
    EXPECT_EQ(counters.at("sm.blocks"), kernel.at("grid").at(0));
    EXPECT_EQ(counters.at("l2.read_sectors"), counters.at("l1.fetched_sectors").get<int>() +
                                                  counters.at("tlb.walk_reads").get<int>());
    EXPECT_GE(kernel.at("first_block_s"), kernel.at("start_s"));
    EXPECT_LT(kernel.at("first_block_s"), kernel.at("end_s"));
  }
  for (const auto& [name, sum] : sums) {
    const auto outside = gpu.at("counters_outside_kernels").value(name, std::uint64_t{0});
    EXPECT_EQ(sum + outside, result.at("counters").at("gpu0." + name)) << name;
    for (const char* only_kernels : {"sm.", "stall.", "l1.", "lsu.", "shared.", "threads."}) {
      EXPECT_TRUE(outside == 0 || !name.starts_with(only_kernels)) << name;
    }
  }
}

TEST(LaunchFigures, TheCsvHasARowForEach) {
  const Scratch folder;
  ASSERT_EQ(weftsim({"run", "suite-workload", "--kernels-csv", folder.path("k")},
                    {"workload.name=transpose", "workload.size=64", "system.gpus=2"})
                .status,
            0);
  const std::string text = folder.read("k");
  const std::vector<std::string_view> rows = split(trim(text), '\n');
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_THAT(std::string(rows[0]),
              AllOf(testing::StartsWith("name,launch,gpu,queue,grid_x"),
                    HasSubstr(",bound,energy_j,"), HasSubstr(",l2.read_misses,")));
  EXPECT_EQ(split(rows[2], ',').size(), split(rows[0], ',').size());
}

TEST(Energy, PartsStepsAndLaunchesAgreeWithTheWhole) {
  const Json result = overlapping_stages();
  const Json& gpu = result.at("gpus").at(0);
  const double joules = gpu.at("energy_j");
  const double time = result.at("time_s");
  EXPECT_NEAR(sum_of(gpu.at("energy_breakdown_j")), joules, 1e-9 * joules);
  EXPECT_NEAR(sum_of(gpu.at("power_w")) * time / 100, joules, 1e-6 * joules);
  EXPECT_NEAR(gpu.at("mean_power_w"), joules / time, 1e-6);
  EXPECT_GT(sum_of(result.at("kernels"), "energy_j"), 0);
  EXPECT_LT(sum_of(result.at("kernels"), "energy_j"), joules);
}

TEST(Energy, IsCountsTimesParameters) {
  const auto with = [](const Strings& settings) {
    return overlapping_stages(
        Strings{"system.gpu.energy.idle=10W", "system.gpu.energy.instruction=1pJ"} + settings);
  };
  const Json base = with({});
  const double joules = base.at("energy_j");
  EXPECT_NEAR(with({"system.gpu.energy.idle=11W"}).at("energy_j"),
              joules + base.at("time_s").get<double>(), 1e-12);
  EXPECT_NEAR(with({"system.gpu.energy.instruction=1001pJ"}).at("energy_j"),
              joules + 1e-9 * base.at("warp_instructions").get<double>(), 1e-12);
}

TEST(Energy, DataThatNeverChangesCostsLess) {
  const Scratch folder;
  std::string ones;
  for (unsigned line = 0; line < 16384; ++line) {
    ones += "1\n";
  }
  const std::string file = folder.write("ones", ones);
  const auto in_sms = [](const Strings& settings) -> double {
    const Json result = json_result("field-ops", settings + Strings{"system.gpu.sms=2"});
    return result.at("gpus").at(0).at("energy_breakdown_j").at("SMs");
  };
  EXPECT_LT(in_sms({"workload.input_a=" + file, "workload.input_b=" + file}),
            0.9 * in_sms({"workload.elements=16384"}));
}

}  // namespace
}  // namespace weft::test
