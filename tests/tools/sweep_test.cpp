// `weftsim sweep` on this computer, end to end.
#include <random>

#include "sim/report/json.h"
#include "tests/tools/sweep_fixture.h"
#include "tools/sweep/plan/plan.h"
#include "tools/sweep/points/file_lock.h"
#include "tools/sweep/points/spoiling_findings.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::IsSupersetOf;

class Sweeps : public SweepFixture {
 protected:
  const std::string two_points = std::string(kSmallSweep) + "axes: {system.gpus: [1, 2]}\n";
};

TEST_F(Sweeps, EachRowIsWhatRunGives) {
  const Outcome outcome =
      run_sweep(std::string(kSmallSweep) +
                    "axes:\n  system.gpu.l2.size: [32KiB, 1024 KiB]\n  workload.op: [add, mul]\n"
                    "metrics: [counters.gpu0.l2.read_*]\nplots: [time_s, work.per_s]\n",
                {"--jobs", "2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("[1/4, "), HasSubstr(" left]")));
  EXPECT_THAT(column("system.gpu.l2.size"), ElementsAre("32 KiB", "32 KiB", "1 MiB", "1 MiB"));
  EXPECT_THAT(folder.read("out/plots/work.per_s.svg"), HasSubstr("elements a second"));

  ASSERT_EQ(weftsim({"run", "field-ops", "--json", folder.path("alone.json")},
                    {"system.gpu.sms=2", "workload.elements=512", "system.gpu.l2.size=32KiB"})
                .status,
            0);
  Json alone = Json::parse(folder.read("alone.json"));
  const CsvRow row = table().at(1);
  Json swept = Json::parse(folder.read("out/" + row.at("folder") + "/result.json"));
  EXPECT_EQ(std::stod(row.at("time_s")), alone.at("time_s"));
  EXPECT_EQ(row.at("counters.gpu0.l2.read_misses"),
            alone.at("counters").at("gpu0.l2.read_misses").dump());
  EXPECT_EQ(row.at("verified"), "true");
  alone.erase("host");
  swept.erase("host");
  EXPECT_EQ(swept, alone);
}

TEST_F(Sweeps, OnlyPointsWhoseConfigOrInputChangedRunAgain) {
  folder.write("a.txt", "6\n");
  folder.write("b.txt", "7\n");
  const std::string text =
      "system: rtx4060ti\nworkload: {name: field, input_a: a.txt, input_b: b.txt, output: c.txt}\n";
  const auto product = [&] { return folder.read("out/" + column("folder")[0] + "/files/c.txt"); };
  EXPECT_THAT(run_sweep(text + "axes: {system.gpu.sms: [1, 1]}").err, HasSubstr("; 1 to run"));
  EXPECT_EQ(product(), "42\n");

  const std::string wider = text + "axes: {system.gpu.sms: [2, 0x1]}\nmetrics: [links.0.bytes]";
  EXPECT_THAT(run_sweep(wider).err, HasSubstr("; 1 to run"));
  EXPECT_THAT(column("links.0.bytes"), Each(testing::Ne("")));
  EXPECT_THAT(run_sweep(wider).err, HasSubstr("; 0 to run"));
  EXPECT_THAT(run_sweep(wider, {"--set", "system.pcie.latency=1us"}).err, HasSubstr("; 2 to run"));

  // The same size and date, so only the contents tell.
  const auto date = std::filesystem::last_write_time(folder.path("b.txt"));
  std::filesystem::last_write_time(folder.write("b.txt", "8\n"), date);
  EXPECT_THAT(run_sweep(wider).err, HasSubstr("; 2 to run"));
  EXPECT_EQ(product(), "48\n");

  folder.write("out/" + column("folder")[0] + "/result.json", R"({"schema": 1, "ti)");
  EXPECT_THAT(run_sweep(wider).err, HasSubstr("; 1 to run"));
  EXPECT_THAT(column("status"), Each("ok"));
}

TEST_F(Sweeps, FailuresAreRecordedAndTheRestGoOn) {
  const std::string text = std::string(kSmallSweep) +
                           "axes:\n  workload.arithmetic: [limbwise, ptx]\n  max_time: [1 ns, 1 s]";
  EXPECT_EQ(run_sweep(text).status, 1);
  EXPECT_THAT(column("status"), ElementsAre("failed", "failed", "failed", "ok"));
  EXPECT_THAT(column("verified"), ElementsAre("", "false", "", "true"));
  EXPECT_THAT(column("message")[0], HasSubstr("status 3: "));
  EXPECT_THAT(column("message")[1], HasSubstr("element 24"));
  EXPECT_THAT(run_sweep(text).err, HasSubstr("; 0 to run"));
  EXPECT_THAT(run_sweep(text, {"--retry"}).err, HasSubstr("; 3 to run"));
}

TEST(SweepFindings, SomeFailAPointThatExitedWithZero) {
  const auto weighed = [](const std::string& kind, sweep::PointOutcome outcome = {}) {
    const Json findings{{{"kind", "bottleneck"}, {"message", "a link"}},
                        {{"kind", kind}, {"message", "stray read"}},
                        {{"kind", kind}, {"message", "stray write\nits place"}}};
    sweep::weigh_findings(Json{{"findings", findings}}.dump(), outcome);
    return name_of(outcome.status) + ", " + outcome.message;
  };
  for (const std::string kind : {"failed-launch", "unfinished", "unsupported", "other-architecture",
                                 "cut-short", "hidden-gpus"}) {
    EXPECT_EQ(weighed(kind), "failed, " + kind + ": stray read");
  }
  EXPECT_EQ(weighed("visible-devices"), "ok, ");
  EXPECT_EQ(weighed("stray-access"), "failed, stray-access: stray write");
  EXPECT_EQ(weighed("stray-access", {sweep::PointStatus::Failed, "status 1"}),
            "failed, status 1; stray-access: stray write");
}

TEST_F(Sweeps, LargeSeedsKeepEveryDigit) {
  ASSERT_EQ(
      run_sweep(std::string(kSmallSweep) +
                "axes: {workload.seed: {from: 9007199254740993, to: 9007199254740994, step: 1}}")
          .status,
      0);
  EXPECT_THAT(column("workload.seed"), ElementsAre("9007199254740993", "9007199254740994"));
  for (const std::string& file :
       Strings{"plots/time_s.svg", column("folder")[0] + "/result.json"}) {
    EXPECT_THAT(folder.read("out/" + file), HasSubstr("9007199254740993"));
  }
}

TEST_F(Sweeps, AProgramsPointsGetTheOptionsOfExec) {
  const auto points = sweep::plan_points(
      sweep::read_sweep(folder.write("s.yaml",
                                     "system: h100\nprogram: sh\ndiagnose: yes\nsample: no\n"
                                     "axes: {host_clock: [real, simulated]}"),
                        {}),
      [](std::size_t) {});
  EXPECT_THAT(
      points.at(0).job.arguments,
      AllOf(IsSupersetOf({"--host-clock", "real", "--diagnose"}), Each(testing::Ne("--sample"))));
  EXPECT_NE(points.at(0).id, points.at(1).id);
}

TEST_F(Sweeps, APointThatTimedOutRunsAgainOnlyWithMoreTime) {
  const std::string endless =
      "experiment: field-ops\ntimeout: 1 ms\naxes: {workload.chain: [999, 1000]}";
  EXPECT_EQ(run_sweep(endless).status, 3);
  EXPECT_THAT(column("status"), ElementsAre("timeout", "timeout"));
  EXPECT_THAT(run_sweep(endless).err, HasSubstr("; 0 to run"));
  EXPECT_THAT(run_sweep(endless, {"--set", "timeout=2ms"}).err, HasSubstr("; 2 to run"));
}

TEST_F(Sweeps, ATraceIsReplayedOnEachSystem) {
  ASSERT_EQ(weftsim({"run", "field-ops", "--record-trace", folder.path("=a b")},
                    {"workload.elements=512"})
                .status,
            0);
  const Outcome outcome =
      run_sweep("system: rtx4060ti\naxes: {trace: ['=a b'], system.pcie.rate: [1 GB/s, 10 GB/s]}");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(std::stod(column("time_s")[0]), 2 * std::stod(column("time_s")[1]));
  EXPECT_THAT(column("verified"), Each(""));
  EXPECT_THAT(column("trace"), Each("'=a b")) << "a spreadsheet would run it";
}

TEST_F(Sweeps, AProgramRunsInItsOwnFolderWithItsArgumentsAndInputs) {
  folder.write("data/first", "1");
  folder.write("second", "2");
  folder.write("job.sh", R"(cat data/first "$1" > out; printf %s "$2" >> out; exit $3)");
  const std::string text =
      "system: h100\nprogram: [sh, job.sh, second, '$(a b)', 0]\ninputs: [data]\n"
      "axes: {program.4: [0, 7]}";
  const auto written = [&] { return folder.read("out/" + column("folder")[0] + "/files/out"); };
  EXPECT_EQ(run_sweep(text).status, 1);
  EXPECT_THAT(column("exit_status"), ElementsAre("0", "7"));
  EXPECT_EQ(written(), "12$(a b)");
  EXPECT_THAT(run_sweep(text).err, HasSubstr("; 0 to run"));
  for (const char* input : {"data/first", "second"}) {
    folder.write(input, "3");
    EXPECT_THAT(run_sweep(text).err, HasSubstr("; 2 to run"));
  }
  EXPECT_EQ(written(), "33$(a b)");
}

TEST_F(Sweeps, APointThatIsKilledOrWhoseInputChangesUnderItIsLost) {
  folder.write("input", "");
  folder.write("job.sh", "[ $1 = kill ] && kill -9 $PPID; [ $1 = kill ] || echo more >> input");
  const std::string text =
      "system: h100\nprogram: [sh, job.sh, kill]\ninputs: input\naxes: {program.2: [kill, edit]}";
  EXPECT_EQ(run_sweep(text, {"--jobs", "1"}).status, 3);
  EXPECT_THAT(column("status"), Each("lost"));
  EXPECT_THAT(column("message"), ElementsAre(HasSubstr("signal 9"), HasSubstr("input changed")));
  folder.write("input", "");
  EXPECT_THAT(run_sweep(text).err, HasSubstr("; 2 to run"));
}

TEST_F(Sweeps, ItLeavesOthersFilesAndFoldersAlone) {
  folder.write("out/results.csv", "mine");
  EXPECT_THAT(run_sweep(two_points).err, HasSubstr("no sweep made it"));
  EXPECT_EQ(folder.read("out/results.csv"), "mine");
  std::filesystem::remove(folder.path("out/results.csv"));

  const sweep::FileLock other_sweep(folder.path("out/.lock"));
  ASSERT_TRUE(other_sweep.acquire([] { return true; }));
  EXPECT_THAT(run_sweep(two_points).err, HasSubstr("another sweep is running"));

  const Outcome unwritable = run_sweep(two_points, {"--out", folder.path("s.yaml/out")});
  EXPECT_EQ(unwritable.status, 2);
  EXPECT_THAT(unwritable.err, HasSubstr("cannot write " + folder.path("s.yaml/out")));
}

TEST_F(Sweeps, TheShippedOnesAreValid) {
  for (const char* name : {"l2-sweep", "link-sweep", "scaling-sweep"}) {
    EXPECT_GE(sweep::plan_points(sweep::read_sweep(name, {}), [](std::size_t) {}).size(), 16U);
  }
}

class SlowSweeps : public Sweeps {};

TEST_F(SlowSweeps, KilledAtAnyMomentItNeitherRedoesNorLosesAPoint) {
  const std::string text = std::string(kSmallSweep) + "axes: {jitter: {from: 1, to: 24, step: 1}}";
  std::mt19937 random(1);
  CsvRow finished;
  unsigned kills = 0;
  while (finished.size() < 24) {
    // Some moments after the next point has ended.
    auto moments = random() % 3;
    const Outcome outcome = run_tool(program_for(text, {"--jobs", "2"}), folder.path(), [&] {
      return finished_points().size() > finished.size() && moments-- == 0;
    });
    ASSERT_LE(outcome.status, 0) << outcome.out;
    kills += outcome.status == 0 ? 0 : 1;
    const CsvRow now = finished_points();
    ASSERT_THAT(now, IsSupersetOf(finished));
    finished = now;
  }
  EXPECT_GT(kills, 0U);
  EXPECT_THAT(run_sweep(text).err, HasSubstr("; 0 to run"));
  ASSERT_EQ(run_sweep(text, {"--out", folder.path("unbroken")}).status, 0);
  EXPECT_EQ(table_without_host(), table_without_host("unbroken"));
}

TEST_F(SlowSweeps, AFullOrReadOnlyDiskIsNamedAndLosesNothing) {
  if (run_tool({"unshare", "-rm", "mount", "-t", "tmpfs", "none", "."}, folder.path()).status !=
      0) {
    GTEST_SKIP() << "a small disk needs unshare and user namespaces";
  }
  // Each size lets it get a page further, so every kind of write is the one that fails.
  constexpr const char* kScript = R"sh(
    mkdir out && mount -t tmpfs -o size=4k none out || exit
    for size in $(seq 8 4 400); do
      find out -name result.json -exec sha256sum {} + > before
      "$@" 2> errors && break
      [ $? = 2 ] && grep 'cannot write .*No space left' errors || { cat errors; exit 1; }
      [ ! -s before ] || sha256sum --check before || exit
      mount -o remount,size=${size}k out
    done
    mount -o remount,ro,bind out && "$@" --set jitter=1
    echo "status $?"
    cp -r out kept)sh";
  Strings words = program_for(two_points, {"--jobs", "1"});
  words.insert(words.begin(), {"unshare", "-rm", "sh", "-c", kScript, "sh"});
  const Outcome outcome = run_tool(words, folder.path());
  ASSERT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("No space left"), HasSubstr("result.json: OK"),
                                 HasSubstr("Read-only file system\nstatus 2")));
  EXPECT_THAT(table("kept"), Each(testing::Contains(testing::Pair("status", "ok"))));
}

}  // namespace
}  // namespace weft::test
