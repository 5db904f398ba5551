#include <numeric>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

/// Each test runs on both simulated backends, which must agree on every result.
class Executor : public testing::TestWithParam<BackendKind> {
 protected:
  std::string fault_of(std::string_view code) {
    return error_of<KernelFault>([&] { machine.run(code, 64, Words(64)); });
  }

  TestMachine machine{{"gpu.sms=2"}, GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Backends, Executor,
                         testing::Values(BackendKind::Sim, BackendKind::Functional),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Executor, APartialWarpTouchesOnlyItsOwnLanes) {
  EXPECT_THAT(machine.run("STG.E [R2.64], R0\nEXIT", 3, Words(5, 9)), ElementsAre(0, 1, 2, 9, 9));
}

TEST_P(Executor, ThreadsAndBlocksKnowTheirCoordinates) {
  const auto kernel = assemble(R"(
    S2R R4, SR_TID.X
    S2R R5, SR_TID.Y
    S2R R6, SR_TID.Z
    S2R R7, SR_CTAID.Y
    IMAD R0, R7, c[0x0][0x8], R6
    IMAD R0, R0, c[0x0][0x4], R5
    IMAD R0, R0, c[0x0][0x0], R4
    MOV R2, 0x4
    IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]
    STG.E [R2.64], R0
    EXIT)");
  Words expected(std::size_t{3} * 5 * 4 * 2);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(machine.run(kernel, {{1, 2}, {3, 5, 4}}, Words(expected.size())), expected);
}

TEST_P(Executor, DivergentLoopsReconverge) {
  const Words sums = machine.run(R"(
    BSSY B0, $after
    loop:
    IADD3 R4, R4, 0x1, RZ
    IADD3 R5, R5, R4, RZ
    ISETP.GT.AND P0, PT, R4, R0, PT
    @!P0 BRA $loop
    BSYNC B0
    after:
    STG.E [R2.64], R5
    EXIT)",
                                 4, Words(4));
  EXPECT_THAT(sums, ElementsAre(1, 3, 6, 10));
  // The prologue and BSSY, four turns, a BSYNC for each lane, and the last two only once.
  EXPECT_EQ(machine.activity().warp_instructions(), 4 + 4 * 4 + 4 + 2);
}

TEST_P(Executor, ABranchNeedsBothItsPredicates) {
  EXPECT_THAT(machine.run(R"(
    LOP3.LUT P0, RZ, R0, 0x1, RZ, 0xc0, !PT
    LOP3.LUT P1, RZ, R0, 0x2, RZ, 0xc0, !PT
    @P0 BRA P1, $both
    EXIT
    both:
    STG.E [R2.64], R0
    EXIT)",
                          4, Words(4)),
              ElementsAre(0, 0, 0, 3));
}

TEST_P(Executor, LanesReturnToTheirOwnCallers) {
  EXPECT_THAT(machine.run(R"(
    ISETP.EQ.AND P0, PT, R0, RZ, PT
    MOV R8, $first
    @P0 MOV R8, $second
    CALL.REL.NOINC $function
    first:
    IADD3 R4, R4, 0x10, RZ
    second:
    STG.E [R2.64], R4
    EXIT
    function:
    IADD3 R4, R0, 0x1, RZ
    RET.REL.NODEC R8 0x0)",
                          2, Words(2)),
              ElementsAre(1, 18));
}

TEST_P(Executor, AUniformInstructionServesLanesThatWereNotActive) {
  EXPECT_THAT(machine.run(R"(
    ISETP.EQ.AND P0, PT, R0, RZ, PT
    BSSY B0, $after
    @P0 BRA $join
    UIADD3 UR4, UR4, 0x7, URZ
    join:
    BSYNC B0
    after:
    MOV R4, UR4
    STG.E [R2.64], R4
    EXIT)",
                          3, Words(3)),
              ElementsAre(7, 7, 7));
}

TEST_P(Executor, ABarrierOrdersSharedMemoryAndIgnoresExitedWarps) {
  const Words words = machine.run(R"(
    ISETP.GE.AND P0, PT, R0, 0x40, PT
    @P0 EXIT
    STS [R0.X4], R0
    BAR.SYNC 0x0
    LOP3.LUT R4, R0, 0x3f, RZ, 0x3c, !PT
    LDS R4, [R4.X4]
    STG.E [R2.64], R4
    EXIT)",
                                  96, Words(64));
  EXPECT_EQ(words.front(), 63U);
  EXPECT_EQ(words.back(), 0U);
}

TEST_P(Executor, LocalMemoryIsPrivateAndConstantsAreIndexed) {
  EXPECT_THAT(machine.run(R"(
    SHF.L.U32 R4, R0, 0x2, RZ
    LDC R4, c[0x3][R4+0x4]
    MOV R1, c[0x0][0x28]
    STL [R1+-0x8], R4
    LDL R5, [R1+-0x8]
    STG.E [R2.64], R5
    EXIT)",
                          3, Words(3)),
              ElementsAre(20, 30, 40));
}

TEST_P(Executor, NarrowAccessesExtendAndLeaveTheirNeighbours) {
  EXPECT_THAT(machine.run(R"(
    LDG.E.S8 R4, [R2.64+0x1]
    LDG.E.U16 R5, [R2.64+0x2]
    STG.E.64 [R2.64+0x8], R4
    STG.E.U8 [R2.64+0x5], RZ
    EXIT)",
                          1, {0xfedc'8000, 0xffff'ffff, 0, 0}),
              ElementsAre(0xfedc'8000, 0xffff'00ff, 0xffff'ff80, 0xfedc));
}

TEST_P(Executor, ALaneThatPollsLetsItsNeighbourRun) {
  for (const std::string turn : {"YIELD", "NANOSLEEP 0x10"}) {
    EXPECT_THAT(machine.run(R"(
      ISETP.EQ.AND P0, PT, R0, RZ, PT
      @P0 BRA $writer
      poll:
      )" + turn + R"(
      LDG.E.STRONG.SYS R4, [R2.64+-0x4]
      ISETP.EQ.AND P1, PT, R4, RZ, PT
      @P1 BRA $poll
      writer:
      IADD3 R4, R4, 0x5, RZ
      STG.E.STRONG.SYS [R2.64], R4
      EXIT)",
                            2, Words(2)),
                ElementsAre(5, 10));
  }
}

TEST_P(Executor, ABlockThatPollsLetsALaterBlockRun) {
  const auto kernel = assemble(std::string(kPrologue) + R"(
    S2R R5, SR_CTAID.X
    ISETP.EQ.AND P0, PT, R5, 0x3, PT
    @P0 STG.E.STRONG.SYS [R2.64], R5
    poll:
    LDG.E.STRONG.SYS R4, [R2.64]
    ISETP.EQ.AND P1, PT, R4, RZ, PT
    @P1 BRA $poll
    EXIT)");
  EXPECT_THAT(machine.run(kernel, {{4}, {1}}, Words(1)), ElementsAre(3));
}

TEST_P(Executor, AnOverrunNamesKernelInstructionThreadAndAddress) {
  EXPECT_THAT(fault_of("STG.E [R2.64+0x1fff08], R0\nEXIT"),
              AllOf(HasSubstr("kernel test, instruction 0x0030 (STG.E [R2.64+0x1fff08], R0)"),
                    HasSubstr("thread (62, 0, 0)"), HasSubstr("address 0x200000200000"),
                    HasSubstr("offset 2097152 of an allocation of 256 bytes")));
}

TEST_P(Executor, SharedMemoryIsBounded) {
  EXPECT_THAT(fault_of("LDS R4, [R0.X4+0x1f80]\nEXIT"), HasSubstr("shared address 0x2000"));
}

TEST_P(Executor, AMisalignedAccessIsAFault) {
  EXPECT_THAT(fault_of("LDG.E.64 R4, [R2.64]\nEXIT"), HasSubstr("misaligned"));
}

TEST_P(Executor, LanesAtDifferentBarriersAreADeadlock) {
  EXPECT_THAT(error_of<LimitError>([&] {
                machine.run(R"(
                  ISETP.EQ.AND P0, PT, R0, RZ, PT
                  BSSY B0, $join
                  @P0 BAR.SYNC 0x0
                  join:
                  BSYNC B0
                  EXIT)",
                            2, Words(1));
              }),
              HasSubstr("deadlock"));
}

}  // namespace
}  // namespace weft::test
