// The field workload's ways of computing: that each is right, and that each does what it says.
#include <random>

#include "tests/workloads/runs.h"
#include "workloads/field/field_kernel.h"

namespace weft::test {
namespace {

/// A small GPU, and settings without the `workload.` in front.
Json run_field(const Strings& workload, const Strings& system = {},
               const std::string& backend = "sim") {
  Strings settings = Strings{"system.gpu.sms=2", "system.gpu.l2.size=256KiB"} + system;
  for (const std::string& setting : workload) {
    settings.push_back("workload." + setting);
  }
  return json_result("field-ops", settings, backend);
}

double sectors_touched_for_each_used(const Strings& settings) {
  const Json sectors = run_field(settings + Strings{"op=add", "elements=1024"})
                           .at("profiles")
                           .at(0)
                           .at("kernels")
                           .at("sectors");
  return sectors.at("touched").get<double>() / sectors.at("used").get<double>();
}

TEST(SlowFieldKernels, EveryGeneralKernelIsRightOnEdgeValues) {
  std::set<std::string> kernels;
  for (unsigned variant = 0; variant < 4 * 16; ++variant) {
    const auto either = [&](unsigned bit, const char* a, const char* b) {
      return (variant >> bit & 1) == 0 ? a : b;
    };
    const std::string op = std::array{"add", "sub", "mul", "mul_add"}[variant / 16];
    const Json result = run_field(
        {"op=" + op, either(0, "access=words", "access=uint4"),
         either(1, "arithmetic=ptx", "arithmetic=portable"), either(2, "field=fr", "field=fq"),
         variant % 3 == 0 ? "layout=soa" : "layout=aos",
         variant % 5 < 2 ? "tiles=true" : "tiles=false", "chain=3", "elements=601", "block=50"},
        {either(3, "system.gpu.architecture=sm_89", "system.gpu.architecture=sm_90")},
        "functional");
    kernels.insert(result.at("kernels").at(0).at("name").get<std::string>());
  }
  for (const std::string which : {"fr", "fq"}) {
    for (const std::string architecture : {"sm_89", "sm_90"}) {
      const Json result = run_field({"access=uint4", "field=" + which, "elements=601"},
                                    {"system.gpu.architecture=" + architecture}, "functional");
      kernels.insert(result.at("kernels").at(0).at("name").get<std::string>());
    }
  }
  EXPECT_EQ(kernels.size(), 20U);
}

TEST(SlowFieldKernels, RandomCombinationsOfSettingsGiveTheCpusNumbers) {
  const std::vector<Strings> choices{
      {"layout=aos", "layout=soa"},
      {"access=words", "access=uint4"},
      {"tiles=true", "tiles=false"},
      {"arithmetic=ptx", "arithmetic=portable"},
      {"fusion=fused", "fusion=separate"},
      {"block_rule=size", "block_rule=occupancy", "block=1", "block=33", "block=1024"},
      {"host_memory=pinned", "host_memory=pageable"},
      {"streams=1", "streams=2", "streams=7"},
      {"batch=0", "batch=9", "batch=1000", "transfer=element"}};
  std::mt19937 random(5);
  for (unsigned turn = 0; turn < 24; ++turn) {
    const Strings what{
        std::string("workload.op=") + std::array{"add", "sub", "mul", "mul_add"}[turn % 4],
        "workload.chain=" + std::to_string(1 + random() % 3),
        "workload.elements=" + std::to_string(1 + random() % 100)};
    Strings how{"system.gpus=" + std::to_string(1 + random() % 3), "system.gpu.sms=2",
                "system.gpu.l2.size=256KiB"};
    for (const Strings& choice : choices) {
      how.push_back("workload." + choice[random() % choice.size()]);
    }
    const std::string expected = output_of("field-ops", what, "cpu");
    ASSERT_THAT(expected, testing::MatchesRegex("[0-9\n]+"));
    EXPECT_EQ(output_of("field-ops", what + how, turn % 3 == 0 ? "sim" : "functional"), expected)
        << testing::PrintToString(what + how);
  }
}

TEST(FieldKernels, TheLimbwiseAdditionIsRejectedAtItsFirstWrongElement) {
  for (const std::string access : {"words", "uint4"}) {
    const Outcome outcome = weftsim({"run", "field-limbwise", "--backend", "functional"},
                                    {"workload.access=" + access});
    EXPECT_EQ(outcome.status, 1);
    // (p - 1) + 1 gives p instead of 0.
    EXPECT_THAT(outcome.out, HasSubstr("WRONG: element 24 is " +
                                       field::to_hex(modulus_of(field::Field::Fr).value)));
  }
}

TEST(FieldRemedies, LayoutVectorsAndTilesEachCoalesce) {
  EXPECT_EQ(sectors_touched_for_each_used({}), 8);
  EXPECT_EQ(sectors_touched_for_each_used({"access=uint4"}), 2);
  EXPECT_EQ(sectors_touched_for_each_used({"layout=soa"}), 1);
  EXPECT_EQ(sectors_touched_for_each_used({"layout=soa", "access=uint4"}), 1);
  EXPECT_EQ(sectors_touched_for_each_used({"tiles=true"}), 1);
}

TEST(FieldRemedies, TilesHaveNoBankConflicts) {
  for (const auto& [access, passes] : {std::pair{"access=words", 1U}, {"access=uint4", 4U}}) {
    const Json counters =
        run_field({access, "tiles=true", "op=add", "elements=512"}).at("counters");
    EXPECT_GT(counters.at("gpu0.shared.accesses"), 0);
    EXPECT_EQ(counters.at("gpu0.shared.passes"),
              passes * counters.at("gpu0.shared.accesses").get<unsigned>());
  }
}

TEST(FieldRemedies, FusionSavesLaunchesAndCarryChainsSaveInstructions) {
  const auto run = [](const std::string& setting) {
    return run_field({"op=mul_add", "chain=5", "elements=64", setting}, {}, "functional");
  };
  const Json fused = run("fusion=fused");
  EXPECT_EQ(fused.at("kernels").size(), 1U);
  EXPECT_EQ(run("fusion=separate").at("kernels").size(), 10U);
  EXPECT_LT(fused.at("warp_instructions"), run("arithmetic=portable").at("warp_instructions"));
}

TEST(FieldRemedies, EachElementAloneCostsTheSameAtEverySize) {
  const Json few = run_field({"transfer=element", "elements=10"});
  EXPECT_EQ(few.at("kernels").size(), 10U);
  EXPECT_EQ(few.at("copies").size(), 30U);
  EXPECT_NEAR(run_field({"transfer=element", "elements=40"}).at("time_s").get<double>() /
                  few.at("time_s").get<double>(),
              4, 0.05);
}

TEST(FieldRemedies, AHostCostAddsItsTimeAndIsNamedAndReplayed) {
  const Json costly = run_field({"elements=100", "host_cost=10us"});
  EXPECT_NEAR(
      costly.at("time_s").get<double>() - run_field({"elements=100"}).at("time_s").get<double>(),
      1e-3, 1e-8);
  EXPECT_EQ(costly.at("host_work_s"), 1e-3);
  EXPECT_EQ(costly.at("bound"), "host work");

  const Scratch folder;
  weftsim({"run", "field-ops", "--backend", "functional", "--record-trace", folder.path("t")},
          {"workload.elements=100", "workload.host_cost=10us"});
  EXPECT_THAT(weftsim({"replay", folder.path("t"), "--system", "rtx4060ti"}).out,
              HasSubstr("the host's own work"));
}

TEST(FieldRemedies, StreamsHideTheDownloads) {
  const auto time_with = [](const std::string& streams) {
    return run_field({"op=add", "layout=soa", "access=uint4", "elements=50000", streams})
        .at("time_s")
        .get<double>();
  };
  EXPECT_LT(time_with("streams=4"), 0.85 * time_with("streams=1"));
}

TEST(FieldRemedies, TheDiagnosisTellsTheBoundsApart) {
  const Strings fast{"layout=soa", "access=uint4", "elements=8192"};
  EXPECT_EQ(run_field(fast + Strings{"op=add"}).at("bound"), "link");
  EXPECT_EQ(run_field({"elements=50", "batch=1"}).at("bound"), "latency");
  EXPECT_EQ(run_field({"elements=50", "batch=1"}, {"system.host.copy_call=20us"}).at("bound"),
            "host calls");
  EXPECT_EQ(run_field({"elements=512", "chain=200"}).at("bound"), "multipliers");
  EXPECT_EQ(run_field(fast, {"system.host.memory.bandwidth=1GB/s"}).at("bound"), "host memory");
  const Json starved =
      run_field(fast + Strings{"op=add"},
                {"system.gpu.dram.bandwidth=1GB/s", "system.gpu.l2.size=32KiB",
                 "system.gpu.l2.dram_accesses=4", "workload.chain=4", "workload.fusion=separate"});
  EXPECT_EQ(starved.at("bound"), "DRAM");
  // The copies' traffic does not count, so the kernels' stays within the peak.
  EXPECT_NEAR(starved.at("profiles").at(0).at("kernels").at("dram").at("bytes_per_s").get<double>(),
              0.95e9, 0.06e9);
}

TEST(FieldRemedies, AnInputLargerThanTheGpusMemoryGoesInBatches) {
  const Strings small{"system.gpu.dram.size=64KiB"};
  // Seven eighths of the memory hold 597 elements of each of the three arrays.
  EXPECT_EQ(run_field({"elements=3000", "layout=soa"}, small, "functional").at("kernels").size(),
            6U);
  EXPECT_THAT(
      refusal_of("field-ops", small + Strings{"workload.elements=3000", "workload.batch=3000"}),
      AllOf(HasSubstr("workload.batch"), HasSubstr("out of memory")));
}

TEST(FieldRemedies, BlocksFollowTheirRule) {
  for (const auto& [elements, threads] : {std::pair{999U, 64U},
                                          {1000U, 128U},
                                          {9999U, 128U},
                                          {10'000U, 256U},
                                          {99'999U, 256U},
                                          {100'000U, 512U}}) {
    EXPECT_EQ(field::block_for_size(elements), threads);
  }
  const auto title_with = [](const Strings& system) {
    return weftsim({"run", "field-ops", "--backend", "functional"},
                   system + Strings{"workload.op=add", "workload.elements=9",
                                    "workload.block_rule=occupancy"})
        .out;
  };
  EXPECT_THAT(title_with({"system.gpu.sm.blocks=4"}), HasSubstr(" 384 threads a block"));
  EXPECT_THAT(title_with({"system.gpu.sm.blocks=1", "system.gpu.sm.warps=5"}),
              HasSubstr(" 160 threads a block"));
}

TEST(FieldRemedies, SettingsThatContradictEachOtherAreRefused) {
  EXPECT_THAT(refusal_of("field-ops", {"workload.arithmetic=limbwise"}),
              HasSubstr("set op to add"));
  EXPECT_THAT(refusal_of("field-ops", {"workload.input_b=b"}), HasSubstr("set input_a too"));
  EXPECT_THAT(refusal_of("field-ops", {"workload.input_c=c"}), HasSubstr("only mul_add"));
  EXPECT_THAT(refusal_of("field-ops",
                         {"workload.batch=1", "workload.fusion=separate", "workload.chain=21"}),
              HasSubstr("10500000 launches"));
}

}  // namespace
}  // namespace weft::test
