// Regions of a CUDA program, by its own marks.
#include "tests/exec/exec_fixture.h"

namespace weft::test {
namespace {

class ExecRegions : public Exec {
 protected:
  Json region(const std::string& choice) {
    const Outcome outcome = exec(fmt::format("{} --region '{}'", kAda, choice), "phases");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "2146598912\n");
    return result().at("region");
  }
};

TEST_F(ExecRegions, EveryWayOfChoosingFindsTheSameSteps) {
  const Json profiled = region("profiler");
  EXPECT_EQ(profiled.at("launches"), 3);
  EXPECT_EQ(region("nvtx:solve").at("time_s"), profiled.at("time_s"));
  EXPECT_EQ(region("launch:1-3").at("time_s"), profiled.at("time_s"));

  // These leave out what lies between the steps.
  const Json steps = region("nvtx:step");
  EXPECT_EQ(steps.at("stretches"), 3);
  EXPECT_LT(steps.at("time_s"), profiled.at("time_s"));
  EXPECT_EQ(region("kernel:sca*").at("time_s"), steps.at("time_s"));
}

TEST_F(ExecRegions, AnEmptyRangeIsAnError) {
  const Outcome outcome = exec(kAda + " --region nvtx:idle", "phases");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("no kernel and no copy"), HasSubstr("'set up'"),
                                 HasSubstr("'solver::scale<3u>'")));
}

TEST_F(ExecRegions, ATraceKeepsTheRangesForLater) {
  ASSERT_EQ(exec(kAda + " --record-trace trace", "phases").status, 0);
  EXPECT_LT(result().at("time_s"), 1e-3);
  const Outcome outcome =
      weftsim({"replay", folder.path("trace"), "--system", "rtx4060ti", "--region", "nvtx:set up"});
  EXPECT_THAT(outcome.out, HasSubstr("1 kernel")) << outcome.err;
}

}  // namespace
}  // namespace weft::test
