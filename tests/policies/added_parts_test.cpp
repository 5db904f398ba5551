// Parts and observers from plug-ins: the examples', and those of tests/plugins/caches.cpp.
#include "tests/support/plugin_fixture.h"

namespace weft::test {
namespace {

class SlowAddedParts : public WithPlugins {
 protected:
  Json result_of(const std::string& arguments, const std::string& plugin_name) {
    const Outcome outcome = program("run --json r " + arguments, plugin(plugin_name));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return Json::parse(folder.read("r"));
  }
  static std::string example(const std::string& file) {
    return fmt::format("'{}/examples/{}' ", WEFT_SOURCE_DIR, file);
  }
};

TEST_F(SlowAddedParts, ThoseThatAreRightPassTheContractTest) {
  for (const auto& [part, file] :
       {std::pair{"next-line", "prefetcher"}, {"dictionary", "compressor"}, {"cache", "caches"}}) {
    const Outcome outcome = program(fmt::format("check-part {}", part), plugin(file));
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("passed"));
  }
}

TEST_F(SlowAddedParts, EachUsualMistakeFailsItWithItsCause) {
  for (const auto& [part, cause] : {std::pair{"deaf", "what it wrote itself"},
                                    {"stale", "has"},
                                    {"lossy", "neither answered nor passed on"},
                                    {"shared", "keep all its state in members"}}) {
    const Outcome outcome = program(fmt::format("check-part {}", part), plugin("caches"));
    EXPECT_EQ(outcome.status, 1) << part << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("FAILED"), HasSubstr(cause)));
  }
}

TEST_F(SlowAddedParts, AStaleReadIsBlamedOnThePartThatHadTheCopy) {
  const Outcome outcome = program(
      "run aes-spinlock --diagnose --set system.gpu.l1_to_crossbar.parts=stale --set "
      "system.gpu.sms=2 --set workload.size=8KiB --set workload.chunk=256",
      plugin("caches"));
  EXPECT_THAT(outcome.out, HasSubstr("the part l1_to_crossbar.stale of gpu"));
}

TEST_F(SlowAddedParts, BothCachesOfferWhatTheyEvictAndAllCountersAreReported) {
  const Json counters =
      result_of(
          "field-ops --set workload.elements=4000 --set system.gpu.sms=2 --set "
          "system.gpu.l2.size=32KiB --set system.gpu.l1.size=32KiB --set "
          "system.gpu.l1_to_crossbar.parts=cache --set system.gpu.l2_to_dram.parts=cache "
          "--set system.gpu.sm.scheduler=counting",
          "caches")
          .at("counters");
  for (const char* name :
       {"l1_to_crossbar.cache.evictions", "l2_to_dram.cache.evictions", "l2_to_dram.cache.hits"}) {
    EXPECT_GT(counters.at(fmt::format("gpu0.{}", name)), 0) << name;
  }
  EXPECT_EQ(counters.at("gpu0.sm.counting.picks"), counters.at("gpu0.sm.warp_instructions"));
  EXPECT_THAT(program("describe counters --set system.gpu.l1.part=cache", plugin("caches")).out,
              HasSubstr("l1.cache.hits\n    Answered (requests)"));
}

TEST_F(SlowAddedParts, TheCompressorShortensWhatRepeatsAndNothingElse) {
  folder.write("zeros", std::string(65536, '\0'));
  const std::string run =
      example("compressor/compress.yaml") +
      "--set system.gpu.sms=4 --set workload.chunk=16KiB --set workload.size=64KiB ";
  const auto on_the_wire = [](const Json& result) {
    double ratio = 0;
    for (const Json& link : result.at("links")) {
      if (link.at("from") == "nvswitch" && link.at("to") == "gpu1") {
        ratio = link.at("wire_bytes").get<double>() / link.at("bytes").get<double>();
      }
    }
    return ratio;
  };
  const Json random = result_of(run, "compressor");
  const Json zeros = result_of(run + "--set workload.input=zeros", "compressor");
  EXPECT_GT(on_the_wire(random), 1.1);
  EXPECT_THAT(on_the_wire(zeros), AllOf(testing::Gt(0.1), testing::Lt(0.4)));
  EXPECT_LT(zeros.at("time_s"), random.at("time_s"));
}

TEST_F(SlowAddedParts, TheReuseHistogramAccountsForEveryAccess) {
  const std::string run = example("reuse/reuse.yaml") + "--set workload.elements=1024 ";
  const Json result = result_of(run, "reuse");
  std::uint64_t accesses = result.at("counters").at("analysis.reuse.first_uses");
  for (const Json& row : result.at("tables").at("Reuse distance")) {
    accesses += row.at("accesses").get<std::uint64_t>();
  }
  EXPECT_EQ(accesses, result.at("counters").at("analysis.reuse.accesses"));
  EXPECT_EQ(result.at("tables"), result_of(run + "--threads 2", "reuse").at("tables"));
  EXPECT_EQ(result.at("time_s"),
            result_of(run + "--set system.analysis.observers=none", "reuse").at("time_s"));
  for (const char* option : {"--backend functional", "--backend cpu", "--sample"}) {
    EXPECT_THAT(refusal("run " + run + option, plugin("reuse")), HasSubstr("analysis.observers"));
  }
}

}  // namespace
}  // namespace weft::test
