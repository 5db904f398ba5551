// Files from weftsim 0.1.0, which every later version must open. Never write them anew.
#include "sim/functional/functional_machine.h"
#include "sim/report/json.h"
#include "tests/support/test_machine.h"
#include "tools/validation/suite.h"

namespace weft::test {
namespace {

class ReleasedFiles : public testing::Test {
 protected:
  static std::string released(const std::string& name) {
    return WEFT_SOURCE_DIR "/tests/released/0.1.0/" + name;
  }

  Json result_of(Strings arguments) {
    arguments.insert(arguments.end(), {"--json", folder.path("result.json")});
    const Outcome outcome = weftsim(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(folder.read("result.json"));
  }

  /// Kernels, copies and warp instructions. Times may change as the model gets better.
  static std::vector<std::size_t> work_in(const Json& result) {
    return {result.at("kernels").size(), result.at("copies").size(),
            result.at("warp_instructions").get<std::size_t>()};
  }

  Scratch folder;
  const Json old_result = Json::parse(read_text(released("result.json"), 1_MiB));
};

TEST_F(ReleasedFiles, AnExperimentRuns) {
  const Json result = result_of({"run", released("experiment.yaml")});
  EXPECT_EQ(result.at("verified"), true);
  EXPECT_EQ(result.at("kernels").size(), old_result.at("kernels").size());
  EXPECT_EQ(result.at("links").size(), old_result.at("links").size());
}

TEST_F(ReleasedFiles, AResultsConfigRunsWithEveryValueThatItHad) {
  const Json result = result_of({"run", folder.write("old.yaml", old_result.at("config").dump())});
  EXPECT_EQ(result.at("verified"), true);
  const Json old_values = old_result.at("config").flatten();
  const Json values = result.at("config").flatten();
  for (const auto& [key, value] : old_values.items()) {
    EXPECT_EQ(values.value(key, Json{}), value) << key;
  }
}

TEST_F(ReleasedFiles, PresetsDescribeTheirSystem) {
  const SystemInfo info = Experiment::of_system(released("system.yaml"), {}).system().info();
  EXPECT_EQ(info.devices.at(0).name, "H100");
  EXPECT_EQ(info.devices.at(0).sms, 132U);
}

TEST_F(ReleasedFiles, ASuiteHasItsCases) {
  const auto cases = validation::read_suite(released("suite.yaml"), {});
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].name, "small-add");
  EXPECT_THAT(cases[0].extents, ElementsAre(validation::Extent::Kernels));
  EXPECT_EQ(cases[1].extents.size(), 2U);
}

TEST_F(ReleasedFiles, AMeasurementIsCompared) {
  const Json comparison = result_of({"compare", released("measurement.json")});
  EXPECT_EQ(comparison.at("same_outputs"), true);
  EXPECT_DOUBLE_EQ(comparison.at("cases").at(0).at("measured_s").get<double>(), 5.024e-6);
}

// The program has two streams with a priority, events with and without timing, a memset, a copy of
// rows, a host function, and managed memory that is prefetched.
TEST_F(ReleasedFiles, TracesReplayWhole) {
  for (const char* backend : {"sim", "functional"}) {
    const auto replayed = [&](const std::string& name) {
      return work_in(result_of({"replay", released(name), "--system", released("experiment.yaml"),
                                "--backend", backend}));
    };
    EXPECT_EQ(replayed("run.trace"), work_in(old_result)) << backend;
    EXPECT_THAT(replayed("program.trace"), ElementsAre(3, 4, 78)) << backend;
  }
}

TEST_F(ReleasedFiles, ATraceThatPolledReplaysThoughTheModelHasChanged) {
  const Json result = result_of({"replay", released("polling.trace"), "--system", "h100", "--set",
                                 "system.gpus=2", "--set", "system.gpu.sms=4"});
  EXPECT_THAT(work_in(result), ElementsAre(2, 2, 6849));
  EXPECT_EQ(result.at("findings").at(0).at("kind"), "approximation");
}

// Its kernel multiplies words by 3 and 5 in turn, from constant memory, and adds a variable's 7.
TEST_F(ReleasedFiles, AListingRunsWithItsVariables) {
  Experiment experiment = test_system();
  FunctionalMachine machine(experiment.system().info(), {});
  CodeLibrary library(released(""));
  Driver driver(machine, library);
  Words words{1, 2, 3, 4};
  const Address buffer = driver.allocate({}, 16_B);
  const StreamId stream = driver.create_stream({});
  driver.copy(stream, buffer, Address::of(words.data()), 16_B);
  driver.launch_with(stream, driver.load_kernel({}, "scale", "scale"), {{}, {4}}, buffer);
  driver.copy(stream, Address::of(words.data()), buffer, 16_B);
  driver.synchronize(stream);
  EXPECT_THAT(words, ElementsAre(10, 17, 16, 27));
}

}  // namespace
}  // namespace weft::test
