#include "models/observers/stale_reads.h"

#include "tests/support/racing_kernels.h"

namespace weft::test {
namespace {

using ::testing::IsEmpty;

const std::string kAwaitFlag = R"(
    poll:
    LDG.E.STRONG.SYS R3, [R6.64]
    ISETP.EQ.AND P0, PT, R3, RZ, PT
    @P0 BRA $poll
    )";
const std::string kLateWriter =
    "NANOSLEEP 0x1000\nSTG.E [R4.64], R2\nMEMBAR.SC.SYS\nSTG.E.STRONG.SYS [R6.64], R2";

std::string reader(const std::string& second_read) {
  return "LDG.E.STRONG.SM R10, [R4.64]\n" + kAwaitFlag + second_read + "\nSTG.E.64 [R8.64], R10";
}

Strings stale_reads(RacingKernels& race) {
  Strings messages;
  for (const Finding& finding : race.machine().activity().findings) {
    messages.push_back(finding.kind + ": " + finding.message);
  }
  return messages;
}

// On an H100 and an H200 the first was stale in 200 of 200 runs, and the others in none.
TEST(StaleReads, ComeOutAsOnSilicon) {
  const std::map<std::string, unsigned> second_reads{
      {"LDG.E.STRONG.SM R11, [R4.64]", 0},
      {"MEMBAR.SC.GPU\nERRBAR\nCCTL.IVALL\nLDG.E.STRONG.SM R11, [R4.64]", 1},
      {"LDG.E.STRONG.SYS R11, [R4.64]", 1}};
  for (const auto& [second_read, value] : second_reads) {
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
      RacingKernels race({}, 0, 0, {.diagnoses = true, .jitter_seed = seed});
      EXPECT_EQ(race.run({{0, reader(second_read)}, {0, kLateWriter}}).at(0).second, value);
      EXPECT_EQ(stale_reads(race).size(), 1 - value) << second_read;
    }
  }
}

TEST(StaleReads, NameBothSidesTheCacheAndTheCure) {
  RacingKernels race({}, 0, 0, {.diagnoses = true});
  race.run({{0, reader("LDG.E R11, [R4.64]")}, {0, kLateWriter}});
  EXPECT_THAT(
      stale_reads(race),
      ElementsAre(AllOf(HasSubstr("stale-read: stale read at 0x200000000000"),
                        HasSubstr("reader: gpu0, SM 0, at "), HasSubstr("(LDG.E R11, [R4.64])"),
                        HasSubstr("writer: gpu0, SM 1, at "), HasSubstr("(STG.E [R4.64], R2)"),
                        HasSubstr("the L1 of SM 0 on gpu0"), HasSubstr("__threadfence()"))));
}

TEST(StaleReads, NameTheLinkThatAStoreIsStillOn) {
  RacingKernels race(
      {"gpus=2", "peer_access=nvlink", "pcie.latency=20us", "topology.links.0.from=host",
       "topology.links.0.to=gpu0", "topology.links.1.from=host", "topology.links.1.to=gpu1",
       "topology.links.1.latency=100ns", "topology.links.2.from=gpu0", "topology.links.2.to=gpu1",
       "topology.links.2.kind=nvlink"},
      RacingKernels::kHost, 1, {.diagnoses = true});
  race.run({{0, "STG.E [R4.64], R2\nSTG.E.STRONG.SYS [R6.64], R2"},
            {1, kAwaitFlag + "LDG.E R11, [R4.64]"}});
  EXPECT_THAT(stale_reads(race),
              ElementsAre(AllOf(HasSubstr("the link from gpu0 to host"),
                                HasSubstr("the writer needs __threadfence_system()"))));
}

TEST(StaleReads, BlameTheL2WhereItCachesRemoteData) {
  // The first SM leaves a copy in the L2, and the second, whose L1 is empty, takes it.
  for (const bool caches : {true, false}) {
    RacingKernels race({"gpus=2", "peer_access=nvlink",
                        caches ? "gpu.l2.remote_size=64KiB" : "gpu.l2.remote_size=0B"},
                       1, 1, {.diagnoses = true});
    const auto results = race.run({{0, "NANOSLEEP 0x100\nLDG.E R10, [R4.64]"},
                                   {0, kAwaitFlag + "LDG.E R11, [R4.64]\nSTG.E [R8.64], R11"},
                                   {1, kLateWriter}});
    EXPECT_EQ(results.at(0).first, caches ? 0U : 1U);
    EXPECT_EQ(race.machine().counter("remote.cache_hits"), caches ? 1U : 0U);
    EXPECT_THAT(stale_reads(race),
                testing::Conditional(caches, ElementsAre(HasSubstr("the L2 of gpu0")), IsEmpty()));
  }
}

// The load is checked when its window has ended, and by then a second copy has written the byte.
TEST(StaleReads, AreHeldAgainstMemoryAsItWasAtTheirTime) {
  const auto findings_if_replaced = [](std::byte replaced) {
    AddressSpace memory(1);
    WorkerPool workers;
    StaleReads check({memory, workers, {}});
    const auto tell = [&](AccessEvent::Stage stage, std::byte data, Time time) {
      const bool writes = stage == AccessEvent::Stage::Effect;
      check.on_access({.stage = stage,
                       .kind = writes ? AccessKind::Write : AccessKind::Read,
                       .line = kFirstGpuWindow,
                       .bytes = ByteMask::of_range(0, 1),
                       .data = &data,
                       .time = time,
                       .site = {.time = time},
                       .replaced = writes ? &replaced : nullptr});
    };
    tell(AccessEvent::Stage::Effect, std::byte{1}, 1_ns);
    tell(AccessEvent::Stage::Effect, *memory.at(kFirstGpuWindow) = std::byte{2}, 3_ns);
    tell(AccessEvent::Stage::Delivery, std::byte{7}, 2_ns);
    check.on_pause(4_ns);
    Activity activity;
    check.report(activity);
    return activity.findings.size();
  };
  EXPECT_EQ(findings_if_replaced(std::byte{1}), 1U);
  EXPECT_EQ(findings_if_replaced(std::byte{7}), 0U) << "the host had written what was read";
}

TEST(StaleReads, IncludeTheHostsStores) {
  RacingKernels race({"host.other_call=50us"}, RacingKernels::kHost, RacingKernels::kHost,
                     {.diagnoses = true});
  race.start({{0, reader("LDG.E R11, [R4.64]")}});
  race.machine().runtime().create_event({});  // Any call lets time pass.
  *race.x().host_pointer() = *race.y().host_pointer() = std::byte{1};
  EXPECT_EQ(race.finish().at(0).second, 0U);
  EXPECT_THAT(stale_reads(race), ElementsAre(HasSubstr("writer: the host")));
}

}  // namespace
}  // namespace weft::test
