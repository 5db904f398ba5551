// Axes, ranges, and what a sweep refuses before any point runs.
#include <random>

#include "tests/tools/sweep_fixture.h"
#include "tools/sweep/plan/ranges.h"
#include "tools/sweep/plan/sweep_file.h"

namespace weft::test {
namespace {

TEST(SweepRange, StepsOrMultipliesInAnyUnit) {
  using sweep::values_in;
  EXPECT_THAT(values_in({"1", "10", "4"}, 9), ElementsAre("1", "5", "9"));
  EXPECT_THAT(values_in({"0.1", "0.3", "0.1"}, 9), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(values_in({"0", "1 us", "500ns"}, 9), ElementsAre("0 ps", "500 ns", "1 us"));
  EXPECT_THAT(values_in({"512 KiB", "2MiB", {}, "2"}, 9), ElementsAre("512 KiB", "1 MiB", "2 MiB"));
  EXPECT_THAT(values_in({"1 GB/s", "1 TB/s", {}, "10"}, 9),
              ElementsAre("1 GB/s", "10 GB/s", "100 GB/s", "1 TB/s"));
  EXPECT_THAT(values_in({"7", "7", "1"}, 1), ElementsAre("7"));
}

TEST(SweepRange, WholeNumbersAreExact) {
  using sweep::values_in;
  EXPECT_THAT(values_in({"18446744073709551613", "0xffffffffffffffff", "2"}, 9),
              ElementsAre("18446744073709551613", "18446744073709551615"));
  EXPECT_THAT(values_in({"0", "1999999999999", "1e12"}, 9), ElementsAre("0", "1000000000000"));
  EXPECT_EQ(values_in({"1", "18446744073709551615", {}, "3"}, 99).back(), "12157665459056928801");
  EXPECT_THAT(values_in({"10000 s", "10000000000000001 ps", "1 ps"}, 9),
              ElementsAre("10000 s", "10000000000000001 ps"));
  EXPECT_THAT(values_in({"1", "3", {}, "1.5"}, 9), ElementsAre("1", "1.5", "2.25"));
  EXPECT_EQ(sweep::magnitudes_of({"9007199254740992", "9007199254740993"}), std::nullopt);
}

TEST(SweepRange, HasEveryValueBetweenItsEnds) {
  std::mt19937 random(7);
  for (unsigned trial = 0; trial < 50; ++trial) {
    const std::uint64_t from = random() % 1000;
    const std::uint64_t to = from + random() % 1000;
    const std::uint64_t step = 20 + random() % 100;
    Strings expected;
    for (std::uint64_t value = from; value <= to; value += step) {
      expected.push_back(exact(Bytes{value}));
    }
    EXPECT_EQ(sweep::values_in({exact(Bytes{from}), exact(Bytes{to}), exact(Bytes{step})}, 99),
              expected);
  }
}

class SweepFile : public SweepFixture {};

TEST_F(SweepFile, AxesMultiplyAndPairedKeysMoveTogether) {
  const auto read = sweep::read_sweep(folder.write("s.yaml",
                                                   "\xef\xbb\xbf"
                                                   "axes:\r\n"
                                                   "  system: {gpu: {sms: [2, 4]}}  \r\n"
                                                   "  weak:\r\n"
                                                   "    system.gpus: {from: 1, to: 4, times: 2}\r\n"
                                                   "    workload.elements: [10, 20, 40]\r\n"),
                                      {});
  ASSERT_EQ(sweep::point_count(read.axes), 6U);
  EXPECT_EQ(read.axes[0].strands[0].key, "system.gpu.sms");
  EXPECT_THAT(sweep::steps_at(read.axes, 5), ElementsAre(1, 2));
  EXPECT_EQ(read.axes[1].strands[0].steps[2].value, "4");
  EXPECT_EQ(read.axes[1].strands[1].steps[2].value, "40");
}

TEST_F(SweepFile, BadOnesAreRefusedBeforeAnythingIsWritten) {
  const std::string gpus = "axes: {system.gpus: [1]}\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "a sweep needs axes"},
      {"axes:", "s.yaml:4: axes: write a line under it"},
      {"axes: {system.gpu.l2.szie: [1 MiB]}", "s.yaml:4: system.gpu.l2.szie: unknown key 'szie'"},
      {"axes: {sytem.gpus: [1]}", "did you mean 'system'?"},
      {"axes: {system.gpus: []}", "the axis is empty"},
      {"axes: {system.gpus: }", "the axis is empty"},
      {"axes: {system.gpus: 4}", "an axis is a list"},
      {"axes: {system: [h100]}", "vary system.preset"},
      {"axes: {system.gpus: [1, 2, 999]}", "(at the point system.gpus=999)"},
      {"axes: {system.gpus: [{a: 1}]}", "each item must be one value"},
      {"axes: {system.gpus: {from: 4, to: 1, step: 1}}", "the range is empty"},
      {"axes: {system.gpus: {from: 1, to: 4, step: 0}}", "never ends"},
      {"axes: {system.gpus: {from: 0, to: 4, times: 2}}", "never ends"},
      {"axes: {system.gpus: {from: 1, to: 4}}", "either 'step' or 'times'"},
      {"axes: {system.gpus: {from: 1, to: 4, setp: 1}}", "did you mean 'step'?"},
      {"axes: {system.gpus: {from: 1 ns, to: 4 MiB, times: 2}}", "one kind of unit"},
      {"axes: {jitter: {from: 1, to: 1e18, step: 1}}", "may have 10000 points"},
      {"axes: {jitter: {from: 1, to: 5001, step: 1}, system.gpus: [1, 2]}",
       "5001 x 2 values make 10002 points, and the limit is 10000"},
      {"axes: {both: {system.gpus: [1, 2], jitter: [1]}}", "as many values each"},
      {"axes: {system.gpus: [1], again: {system.gpus: [2]}}", "already"},
      {"axes: {workload.input_a: [a.txt], workload.input_b: [a.txt]}", "a.txt: No such file"},
      {"axes: {backend: [sim, fast]}", "backend: "},
      {gpus + "plot: [time_s]", "did you mean 'plots'?"},
      {gpus + "plots: [times]", "did you mean 'time_s'?"},
      {gpus + "host_clock: real", "only a program"},
      {gpus + "timeout: 5", "has no unit"},
      {gpus + "program: [./a.out]", "exactly one of these"}};
  for (const auto& [text, complaint] : cases) {
    const Outcome outcome = run_sweep(kSmallSweep + text);
    EXPECT_EQ(outcome.status, 2) << text;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
    EXPECT_THAT(folder.names(), ElementsAre("s.yaml"));
  }
  EXPECT_THAT(run_sweep("system: h100\ntrace: t\n" + gpus).err, HasSubstr("s.yaml:2: trace: "));
  EXPECT_THAT(run_sweep("system: h100\nprogram: s.yaml\n" + gpus).err,
              HasSubstr("not an executable"));
  EXPECT_THAT(run_sweep(kSmallSweep + gpus, {"--set", "system.gpus=2"}).err, HasSubstr("an axis"));
  EXPECT_THAT(run_sweep(kSmallSweep + gpus, {"--jobs", "0"}).err, HasSubstr("--jobs"));
  EXPECT_THAT(weftsim({"run", "l2-sweep"}).err, HasSubstr("give it to 'weftsim sweep'"));
}

}  // namespace
}  // namespace weft::test
