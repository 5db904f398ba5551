#include "sim/report/json.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

Activity with_path(std::vector<PathPart> path) {
  Activity activity;
  activity.duration = 100_us;
  activity.links = {{"host", "gpu0", 1_GBps, 1_B, 1_B, 9_us}};
  activity.gpus = {{9_us, {}, {{"DRAM", 1_us}}}};
  activity.critical_path = std::move(path);
  return activity;
}

const std::vector<PathPart> kPathOfThreeKinds{{"latency", "starting kernels", 35_us},
                                              {"link", "host > gpu0", 20_us},
                                              {"DRAM", "kernel k", 15_us},
                                              {"link", "gpu0 > host", 30_us}};

TEST(Diagnosis, TheKindWithTheLargestShareOfThePathBoundsTheRun) {
  Result result;
  result.activity = with_path(kPathOfThreeKinds);
  const Json json = Json::parse(result_json(result));
  EXPECT_EQ(json.at("bound"), "link");
  const Json& largest = json.at("critical_path").at(0);
  EXPECT_EQ(largest.at("kind"), "link");
  EXPECT_EQ(largest.at("name"), "gpu0 > host, and 1 more");
  EXPECT_EQ(largest.at("seconds"), 50e-6);
  EXPECT_EQ(largest.at("share"), 0.5);
  EXPECT_EQ(largest.at("parts").at(1).at("name"), "host > gpu0");
  EXPECT_EQ(diagnose(result.activity).front().message, "the links: 50% of the critical path");
  EXPECT_THAT(diagnose(with_path({{"DRAM", "kernel k", 100_us}})).front().message,
              HasSubstr("the GPU's DRAM"));
}

TEST(Diagnosis, NamesAGpuWithoutWork) {
  Activity activity = with_path(kPathOfThreeKinds);
  activity.gpus.emplace_back();
  EXPECT_EQ(diagnose(activity).back().message, "no work went to gpu1");
}

TEST(Activity, OverlappingIntervalsCountOnce) {
  EXPECT_EQ(covered_time({{5_us, 9_us}, {0_us, 2_us}, {6_us, 7_us}, {8_us, 10_us}}), 7_us);
}

TEST(Summary, FitsOneScreenWhateverTheSystem) {
  Result result;
  result.activity = with_path(kPathOfThreeKinds);
  result.activity.gpus.resize(64, result.activity.gpus.front());
  result.activity.links.resize(256, result.activity.links.front());
  const std::string text = summary_text(result);
  EXPECT_LT(std::count(text.begin(), text.end(), '\n'), 36);
  EXPECT_THAT(text, HasSubstr("56 more GPUs"));
}

}  // namespace
}  // namespace weft::test
