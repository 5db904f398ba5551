// When one path of a warp lets another run. An H200 follows the same rules: see
// docs/reference/instructions.md.
#include <fmt/format.h>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class Yielding : public testing::TestWithParam<BackendKind> {
 protected:
  /// Lane 1 polls a flag, with `pause` in its loop. Lane 0 sets the flag after `meeting`.
  Words hand_over(std::string_view pause, std::string_view meeting) {
    return machine.run(fmt::format(R"(
      ISETP.EQ.AND P0, PT, R0, RZ, PT
      MOV R5, 0x7
      BSSY B0, $set
      @P0 BRA $join
      poll:
      {}
      LDS R4, [RZ]
      ISETP.EQ.AND P1, PT, R4, RZ, PT
      @P1 BRA $poll
      join:
      {}
      set:
      STS [RZ], R5
      STG.E [R2.64], R4
      EXIT)",
                                   pause, meeting),
                       2, Words(2));
  }

  TestMachine machine{{"gpu.sms=1"}, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Backends, Yielding,
                         testing::Values(BackendKind::Sim, BackendKind::Functional),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Yielding, YieldAndAnySleepLetOthersRunEvenPastBsync) {
  for (const char* pause : {"YIELD", "NANOSLEEP RZ", "NANOSLEEP 0x800", "NANOSLEEP.SYNCS 0x10"}) {
    EXPECT_THAT(hand_over(pause, "NOP"), ElementsAre(0, 7)) << pause;
    EXPECT_THAT(hand_over(pause, "BSYNC B0"), ElementsAre(0, 7)) << pause;
  }
}

TEST_P(Yielding, NeitherTimeNorASlowLoadEndsATurn) {
  EXPECT_THAT(error_of<Deadlock>([&] { hand_over("LDG.E.STRONG.SYS R6, [R2.64]", "NOP"); }),
              HasSubstr("1 warp(s)"));
}

TEST_P(Yielding, NobodyPassesWarpsyncWithoutASleeper) {
  EXPECT_THAT(error_of<Deadlock>([&] { hand_over("NANOSLEEP 0x40", "WARPSYNC 0x3"); }),
              HasSubstr("1 warp(s)"));
}

TEST_P(Yielding, LanesThatPassedASleeperStayApartFromIt) {
  const auto masks_after = [&](std::string_view code) {
    return machine.run(fmt::format("ISETP.GT.AND P0, PT, R0, 0x1, PT\nBSSY B0, $after\n"
                                   "@P0 BRA $join\n{}\njoin:\nBSYNC B0\nafter:\n"
                                   "VOTE.ANY R4, PT, PT\nSTG.E [R2.64], R4\nEXIT",
                                   code),
                       4, Words(4));
  };
  EXPECT_THAT(masks_after("NANOSLEEP RZ"), ElementsAre(3, 3, 12, 12));
  EXPECT_THAT(masks_after("@!PT NANOSLEEP RZ"), ElementsAre(15, 15, 15, 15));
  EXPECT_THAT(masks_after("LDG.E.STRONG.SYS R6, [R2.64]"), ElementsAre(15, 15, 15, 15));
}

TEST_P(Yielding, TheSideWithFewerLanesGoesFirstOrElseTheOneThatFallsThrough) {
  // The side that goes last leaves its number.
  const auto last_side = [&](unsigned jumping_lanes) {
    return machine.run(fmt::format("ISETP.LT.AND P0, PT, R0, {:#x}, PT\nMOV R4, 0x2\n"
                                   "LDC.64 R2, c[0x0][0x160]\n@P0 BRA $store\nMOV R4, 0x1\n"
                                   "store:\nSTG.E [R2.64], R4\nEXIT",
                                   jumping_lanes),
                       32, Words(1))[0];
  };
  EXPECT_THAT((Words{last_side(15), last_side(16), last_side(17)}), ElementsAre(1, 2, 2));
}

TEST(Sleeps, OfTwoPathsOverlapAndEachLastsItsTime) {
  TestMachine machine({"gpu.clock=1000MHz"});
  const Words times = machine.run(R"(
    ISETP.EQ.AND P0, PT, R0, RZ, PT
    CS2R.32 R4, SR_CLOCKLO
    @P0 BRA $longer
    NANOSLEEP 0x1000
    BRA $woken
    longer:
    NANOSLEEP 0x2000
    woken:
    CS2R.32 R5, SR_CLOCKLO
    IADD3 R5, R5, -R4, RZ
    SHF.R.U32.HI R5, RZ, 0x8, R5
    STG.E [R2.64], R5
    EXIT)",
                                  2, Words(2));
  EXPECT_THAT(times, ElementsAre(0x20, 0x10));
}

TEST(Sleeps, OfOnePathLastTheShortestTimeThatALaneAsksFor) {
  TestMachine machine({"gpu.clock=1000MHz"});
  EXPECT_EQ(machine.cycles_of("IADD3 R4, -R0, 0x100, RZ\n---\nNANOSLEEP R4"), 0x100U - 31);
}

}  // namespace
}  // namespace weft::test
