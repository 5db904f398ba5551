#include "sim/report/collectives.h"

#include "sim/report/result.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class Collectives : public testing::Test {
 protected:
  void compute(unsigned gpu, Interval when) {
    activity.kernels.push_back(
        {.name = "k", .gpu = GpuId{gpu}, .queue = 0, .when = when, .launch = launches_++});
  }
  void take_part(unsigned rank, const Collective& collective, Interval when,
                 std::uint64_t communicator = 0) {
    activity.collectives.push_back({launches_, {{communicator, rank}, collective}});
    compute(rank, when);
  }
  [[nodiscard]] CollectiveTiming timing() const {
    return collective_groups(activity).at(0).timing.value();
  }

  const Collective sum{CollectiveKind::AllReduce, ShortName{"ring"}, ShortName{"LL"}, 30'000_B, 2};
  Activity activity;

 private:
  std::uint64_t launches_ = 0;
};

TEST_F(Collectives, AreTimedFromTheLastRanksStartHoweverTheRanksCallsInterleave) {
  take_part(0, sum, {0_us, 14_us});
  take_part(0, sum, {14_us, 40_us});
  take_part(1, sum, {4_us, 13_us});
  take_part(1, sum, {22_us, 42_us});
  EXPECT_EQ(collective_groups(activity).at(0).count, 2);
  EXPECT_EQ(timing().time, 15_us);
  EXPECT_EQ(timing().waiting, 3_us);
  EXPECT_DOUBLE_EQ(timing().algorithm_rate, 2e9);
  EXPECT_THAT(additions_text(activity),
              HasSubstr("all-reduce  ring, LL   29.3 KiB      2      2  15 us  3 us  2 GB/s"));
}

TEST_F(Collectives, HaveTheBusFactorsOfNcclTests) {
  using enum CollectiveKind;
  for (const auto& [kind, factor] : {std::pair{AllReduce, 1.75},
                                     {AllGather, 0.875},
                                     {ReduceScatter, 0.875},
                                     {AllToAll, 0.875},
                                     {Broadcast, 1},
                                     {Reduce, 1},
                                     {SendReceive, 1}}) {
    EXPECT_EQ(bus_factor({.kind = kind, .ranks = 8}), factor) << name_of(kind);
  }
}

TEST_F(Collectives, OverlapOnlyWithOtherKindsOfKernelsOnTheirOwnGpus) {
  take_part(0, sum, {0_us, 20_us});
  take_part(1, sum, {10_us, 20_us});
  take_part(1, {.kind = CollectiveKind::Send}, {0_us, 30_us});
  compute(0, {0_us, 12_us});
  compute(0, {11_us, 13_us});
  compute(0, {18_us, 25_us});
  compute(2, {0_us, 30_us});
  EXPECT_DOUBLE_EQ(timing().overlap, 5.0 / 20);
}

TEST_F(Collectives, OfSeveralCommunicatorsShareARowButNoMeeting) {
  take_part(0, sum, {0_us, 10_us}, 1);
  take_part(0, sum, {50_us, 80_us}, 2);
  take_part(1, sum, {50_us, 80_us}, 2);
  take_part(1, sum, {0_us, 10_us}, 1);
  EXPECT_EQ(collective_groups(activity).size(), 1);
  EXPECT_EQ(timing().time, 20_us);
  EXPECT_EQ(timing().waiting, 0_us);
}

TEST_F(Collectives, CountOnlyIfAllTheirKernelsWereTimedToTheEnd) {
  for (const Time start : {0_us, 10_us, 20_us}) {
    take_part(0, sum, {start, start * 2 + 1_us});
    take_part(1, sum, {start, start * 2 + 1_us});
  }
  activity.kernels.erase(activity.kernels.begin());
  activity.kernels.back().has_ended = false;
  EXPECT_EQ(collective_groups(activity).at(0).count, 1);
  EXPECT_EQ(timing().time, 11_us);
}

TEST(CollectiveNotes, ReachAGraphsLaunchesAndTakeNoTime) {
  const auto run = [](bool is_named) {
    TestMachine machine;
    Driver& driver = machine.runtime();
    const KernelId kernel = machine.load(assemble("EXIT"));
    const StreamId stream = driver.create_stream(GpuId{0});
    const GraphId graph = driver.capture({&stream, 1}, [&] {
      if (is_named) {
        driver.name_next_launch({});
      }
      driver.launch_with(stream, kernel, {}, Address{});
      driver.launch_with(stream, kernel, {}, Address{});
    });
    driver.launch_graph(stream, graph);
    driver.synchronize(stream);
    driver.begin_run();
    driver.launch_graph(stream, graph);
    driver.launch_graph(stream, graph);
    driver.synchronize(stream);
    return std::pair{driver.now(), machine.activity().collectives};
  };
  const auto [end, named] = run(true);
  using testing::Field;
  EXPECT_THAT(
      named, ElementsAre(Field(&CollectiveLaunch::launch, 0), Field(&CollectiveLaunch::launch, 2)));
  EXPECT_EQ(run(false).first, end);
}

}  // namespace
}  // namespace weft::test
