#include "sim/report/result.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

Activity busy_for(Time host, Time link, Time kernels, Time dram) {
  Activity activity;
  activity.duration = 100_us;
  activity.host_busy = host;
  activity.links = {{"host", "gpu0", 1_GBps, 1_B, 1_B, link}};
  activity.gpus = {{kernels, {}, {{"ALU pipes", 1_us}, {"DRAM", dram}}}};
  return activity;
}

TEST(Diagnosis, NamesWhatBoundsTheRun) {
  const auto bottleneck = [](const Activity& activity) {
    return diagnose(activity).front().message;
  };
  EXPECT_THAT(bottleneck(busy_for(90_us, 50_us, 9_us, 1_us)), HasSubstr("API calls, busy 90%"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 80_us, 9_us, 1_us)), HasSubstr("link from host to gpu0"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 9_us, 80_us, 72_us)), HasSubstr("its DRAM (90% used)"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 9_us, 80_us, 8_us)), HasSubstr("bound by latency"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 92_us, 99_us, 1_us)), HasSubstr("link from host to gpu0"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 70_us, 99_us, 1_us)), HasSubstr("bound by latency"));
  EXPECT_THAT(bottleneck(busy_for(9_us, 30_us, 9_us, 1_us)), HasSubstr("wait for each other"));
  EXPECT_EQ(diagnose(busy_for(9_us, 9_us, 0_us, 0_us)).back().kind, "idle-gpu");
}

TEST(Activity, OverlappingIntervalsCountOnce) {
  EXPECT_EQ(covered_time({{5_us, 9_us}, {0_us, 2_us}, {6_us, 7_us}, {8_us, 10_us}}), 7_us);
}

TEST(Summary, FitsOneScreenWhateverTheSystem) {
  Result result;
  result.activity = busy_for(9_us, 9_us, 9_us, 9_us);
  result.activity.gpus.resize(64, result.activity.gpus.front());
  result.activity.links.resize(256, result.activity.links.front());
  const std::string text = summary_text(result);
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 32);
  EXPECT_THAT(text, HasSubstr("56 more GPUs"));
}

}  // namespace
}  // namespace weft::test
