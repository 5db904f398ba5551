// What pages say, where it takes no browser to tell.
#include "models/platform/system.h"
#include "sim/report/html/labels.h"
#include "sim/report/html/run_page.h"
#include "sim/report/json.h"
#include "tests/tools/sweep_fixture.h"
#include "tools/sweep/results/best_points.h"

namespace weft::test {
namespace {

TEST(PageLabels, TimesHaveMicroSignsButUsersTextStays) {
  EXPECT_EQ(html::seconds_label(2.5e-6), "2.5 µs");
  EXPECT_EQ(html::with_micro_signs("1 us, the host's 2.5 us (3 us) and the GPU's at 4 us: x"),
            "1 µs, the host's 2.5 µs (3 µs) and the GPU's at 4 µs: x");
  const std::string theirs = "3 used in 'wait 5 us here' by k2 us at /tmp/a 5 us/k.cu";
  EXPECT_EQ(html::with_micro_signs(theirs), theirs);
  EXPECT_EQ(html::setting_label("system.pcie.latency", "2us"), "2 µs");
  EXPECT_EQ(html::setting_label("system.gpu.name", "2 us"), "2 us");
  EXPECT_EQ(html::setting_label("program.1", "2 us"), "2 us");

  Result result;
  result.title = "./app 5 us";
  result.system = "the 6 us card";
  result.activity.duration = 7_us;
  result.findings = {{"stopped", "it passed 8 us"}};
  EXPECT_THAT(html::run_page(result), AllOf(HasSubstr("./app 5 us"), HasSubstr("the 6 us card"),
                                            HasSubstr("7 µs simulated"), HasSubstr("passed 8 µs")));
  EXPECT_THAT(summary_text(result), HasSubstr("7 us simulated"));
}

TEST(PageLabels, EveryStallIsExplainedInItsCountersWords) {
  unsigned reasons = 0;
  for (const CounterInfo& counter : System{}.counters()) {
    if (counter.name.starts_with("stall.")) {
      EXPECT_EQ(meaning_of_stall(counter.name.substr(counter.name.find('.') + 1)),
                counter.description);
      ++reasons;
    }
  }
  EXPECT_GT(reasons, 0U);
}

TEST(PageLabels, AMemsetIsNoCopy) {
  Activity activity;
  activity.copies = {{GpuId{1}, GpuId{1}, 4_KiB, GpuId{1}, 0, Interval{1_us, 2_us}, true}};
  EXPECT_THAT(timeline_json(activity),
              AllOf(HasSubstr("\"memset gpu1\""), testing::Not(HasSubstr("copy"))));
  Result result;
  result.activity = activity;
  EXPECT_THAT(html::run_page(result), HasSubstr("0 copies (0 B), 1 memset (4 KiB)"));
}

// Polls and stores make small packets with short gaps between them, and reads make requests.
TEST(ChromeTrace, ALinksSpansAddUpToItsBusyTime) {
  const Scratch folder;
  const Outcome outcome = weftsim(
      {"run", "aes-spinlock", "--json", folder.path("result"), "--timeline", folder.path("trace")},
      {"workload.size=32KiB", "workload.chunk=16KiB"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json trace = Json::parse(folder.read("trace"));
  const Json result = Json::parse(folder.read("result"));
  std::map<int, std::string> tracks;
  std::map<std::string, double> microseconds;
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("ph") == "M") {
      tracks[event.at("tid")] = event.at("args").at("name");
    } else {
      microseconds[tracks.at(event.at("tid"))] += event.at("dur").get<double>();
    }
  }
  ASSERT_FALSE(result.at("links").empty());
  for (const Json& link : result.at("links")) {
    const std::string name =
        link.at("from").get<std::string>() + " > " + link.at("to").get<std::string>();
    EXPECT_NEAR(microseconds[name], 1e6 * link.at("busy_s").get<double>(), 1e-6) << name;
  }
}

TEST(BestPoints, MindTheDirectionTiesAndFailures) {
  using sweep::PointStatus;
  sweep::Results results;
  const auto add = [&](PointStatus status, double time, double rate) {
    sweep::Row& row = results.rows.emplace_back();
    row.outcome.emplace().status = status;
    row.metrics = {
        {"time_s", time}, {"work.per_s", rate}, {"api_calls_s", 1.0}, {"warp_instructions", rate}};
  };
  add(PointStatus::Failed, 1, 99);
  EXPECT_FALSE(sweep::best_points(results));
  add(PointStatus::Ok, 2, 10);
  add(PointStatus::Ok, 3, 30);
  add(PointStatus::Ok, 2, 20);
  results.rows.emplace_back();
  EXPECT_THAT(sweep::best_points(results, "time_s").value().rows, ElementsAre(1, 3));
  EXPECT_THAT(sweep::best_points(results, "work.per_s").value().rows, ElementsAre(2));
  EXPECT_FALSE(sweep::best_points(results, "api_calls_s"));
  EXPECT_FALSE(sweep::best_points(results, "warp_instructions"));

  results.sweep.plots = {"warp_instructions"};
  EXPECT_EQ(sweep::best_points(results).value().merit, "highest work.per_s");
  results.sweep.plots = {"warp_instructions", "time_s"};
  EXPECT_EQ(sweep::best_points(results).value().merit, "lowest time_s");
}

}  // namespace
}  // namespace weft::test
