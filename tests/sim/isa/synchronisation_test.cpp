// What the probes on silicon cannot show: faults, deadlocks, and the order of diverged lanes.
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class Synchronisation : public testing::TestWithParam<BackendKind> {
 protected:
  template <class Exception>
  std::string failure_of(std::string_view code) {
    return error_of<Exception>([&] { machine.run(code, 64, Words(64)); });
  }

  TestMachine machine{{"gpu.sms=2"}, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Backends, Synchronisation,
                         testing::Values(BackendKind::Sim, BackendKind::Functional),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Synchronisation, PathsThatTakeTurnsCanUseTheSameConvergenceBarrier) {
  // Each pair of lanes yields while its mark stands, and must still end up together.
  EXPECT_THAT(machine.run(R"(
    IMAD R5, R0, 0x50, RZ
    ISETP.LT.AND P0, PT, R0, 0x2, PT
    @P0 BRA $both
    NOP
    both:
    BSSY B1, $after
    YIELD
    loop:
    IADD3 R5, R5, -0x1, RZ
    ISETP.GT.AND P1, PT, R5, -0x50, PT
    @P1 BRA $loop
    BSYNC B1
    after:
    VOTE.ANY R4, PT, PT
    STG.E [R2.64], R4
    EXIT)",
                          4, Words(4)),
              ElementsAre(3, 3, 12, 12));
}

TEST_P(Synchronisation, AUnanimousBranchIsTakenOnlyIfAllLanesAgree) {
  const Words passed = machine.run(R"(
    ISETP.GE.AND P0, PT, R0, 0x10, PT
    @P0 BRA.U $over
    MOV R4, 0x1
    over:
    STG.E [R2.64], R4
    EXIT)",
                                   64, Words(64));
  EXPECT_THAT((Words{passed[0], passed[31], passed[32]}), ElementsAre(1, 1, 0));
}

TEST_P(Synchronisation, AMaskMayNameLanesThatWaitToExit) {
  EXPECT_THAT(machine.run(R"(
    ISETP.EQ.AND P0, PT, R0, RZ, PT
    BSSY B0, $after
    @P0 BRA $join
    WARPSYNC 0xffffffff
    VOTE.ANY R4, PT, PT
    STG.E [R2.64], R4
    join:
    BSYNC B0
    after:
    EXIT)",
                          3, Words(3)),
              ElementsAre(0, 6, 6));
}

TEST_P(Synchronisation, WarpsAtDifferentBarriersAreADeadlock) {
  EXPECT_THAT(failure_of<LimitError>("SHF.R.U32.HI R4, RZ, 0x5, R0\nBAR.SYNC R4\nEXIT"),
              HasSubstr("all warps of block (0, 0, 0) wait at barriers that cannot open"));
}

TEST_P(Synchronisation, ABarrierCountsWholeWarps) {
  EXPECT_THAT(failure_of<KernelFault>("BAR.SYNC 0x1, 0x21\nEXIT"), HasSubstr("not 33 threads"));
}

TEST_P(Synchronisation, ACopyTakesAWhileToArrive) {
  EXPECT_THAT(machine.run(R"(
    3f:-:-:-:1 LDGSTS.E [RZ], [R2.64]
    LDGDEPBAR
    00:-:1:-:1 LDS R4, [RZ]
    DEPBAR.LE SB0, 0x0, {2,1}
    LDS R5, [RZ]
    STG.E.64 [R2.64], R4
    EXIT)",
                          1, {7, 9}),
              ElementsAre(0, 7));
}

TEST_P(Synchronisation, ACopyReadsOnlyTheBytesThatItKeeps) {
  const std::string rest =
      "\nLDGDEPBAR\nDEPBAR.LE SB0, 0x0\nLDS R4, [0x8]\nSTG.E [R2.64], R4\nEXIT";
  EXPECT_THAT(machine.run("3f:-:-:-:1 LDGSTS.E.128.ZFILL [RZ], [R2.64+0x4]" + rest, 1, {1, 2, 3}),
              ElementsAre(3, 2, 3));
  EXPECT_THAT(machine.runtime().activity().findings, testing::IsEmpty());
  machine.run("3f:-:-:-:1 LDGSTS.E.128.ZFILL [RZ], [R2.64+0x3]" + rest, 1, {1, 2, 3});
  EXPECT_THAT(machine.runtime().activity().findings.at(0).message, HasSubstr("stray read"));
}

TEST_P(Synchronisation, ACopysTargetIsBounded) {
  EXPECT_THAT(failure_of<KernelFault>("3f:-:-:-:1 LDGSTS.E [0x2000], [R2.64]\nEXIT"),
              HasSubstr("shared address 0x2000"));
}

TEST_P(Synchronisation, LocalMemoryHasNoAtomics) {
  EXPECT_THAT(
      failure_of<KernelFault>("LDC.64 R4, c[0x0][0x20]\nATOM.E.ADD PT, R6, [R4.64], R0\nEXIT"),
      HasSubstr("does not have this atomic"));
}

TEST_P(Synchronisation, ATrapIsAFault) {
  EXPECT_THAT(failure_of<KernelFault>("ISETP.EQ.AND P0, PT, R0, 0x21, PT\n@P0 BPT.TRAP 0x1\nEXIT"),
              HasSubstr("thread (33, 0, 0): it has trapped"));
}

TEST_P(Synchronisation, AJumpMustLandOnAnInstruction) {
  EXPECT_THAT(failure_of<KernelFault>("MOV R4, 0x1000\nBRX R4 -0x50"),
              HasSubstr("jumps to 0x1000, which is no instruction"));
}

}  // namespace
}  // namespace weft::test
