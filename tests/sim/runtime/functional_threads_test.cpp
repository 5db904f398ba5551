// The functional backend's blocks on several threads.
#include <fmt/format.h>

#include "sim/functional/functional_kernel.h"
#include "sim/observe/observer.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

/// Leaves the thread's number in the grid in R0, and the address of its word in R2 and R3.
isa::KernelListing grid_kernel(std::string_view code) {
  return assemble(fmt::format(
      "S2R R0, SR_TID.X\nS2R R8, SR_CTAID.X\nIMAD R0, R8, c[0x0][0x0], R0\nMOV R2, 0x4\n"
      "IMAD.WIDE.U32 R2, R0, R2, c[0x0][0x160]\n{}\nEXIT",
      code));
}

class FunctionalThreads : public testing::TestWithParam<unsigned> {
 protected:
  static constexpr unsigned kBlocks = 150;
  static constexpr unsigned kThreads = 40;

  Words run(std::string_view code) {
    return machine.run(grid_kernel(code), {{kBlocks}, {kThreads}},
                       Words(std::size_t{kBlocks} * kThreads));
  }
  [[nodiscard]] bool has_shared_work() const { return workers->usage().batches != 0; }

  std::shared_ptr<WorkerPool> workers = std::make_shared<WorkerPool>(GetParam());
  TestMachine machine{{}, BackendKind::Functional, {.workers = workers}};
};

INSTANTIATE_TEST_SUITE_P(Counts, FunctionalThreads, testing::Values(1U, 3U));

// Every 64th block needs several turns.
TEST_P(FunctionalThreads, BlocksOfAnyLengthGiveTheSameResultsAndCounts) {
  const Words counts = run(R"(
    LOP3.LUT R5, R8, 0x3f, RZ, 0xc0, !PT
    ISETP.EQ.AND P0, PT, R5, 0x5, PT
    MOV R5, 0x1
    @P0 MOV R5, 0x2000
    loop:
    IADD3 R4, R4, 0x1, RZ
    ISETP.GE.AND P0, PT, R4, R5, PT
    @!P0 BRA $loop
    BAR.SYNC 0x0
    IADD3 R4, R4, R0, RZ
    STG.E [R2.64], R4)");
  std::uint64_t instructions = 0;
  for (unsigned thread = 0; thread < counts.size(); ++thread) {
    const unsigned turns = thread / kThreads % 64 == 5 ? 0x2000 : 1;
    ASSERT_EQ(counts[thread], thread + turns);
    instructions += thread % kThreads % 32 == 0 ? 13 + 3 * turns : 0;
  }
  EXPECT_EQ(machine.activity().warp_instructions(), instructions);
  EXPECT_EQ(has_shared_work(), GetParam() > 1);
}

// Warp 0 counts its polls of a word that warp 1 sets after a load and some arithmetic. The blocks
// that spin last long enough for the search for deadlocks to follow them step by step.
TEST_P(FunctionalThreads, NeitherThreadsNorWatchingChangeTheOrderOfWarps) {
  isa::KernelListing kernel = grid_kernel(R"(
    S2R R9, SR_TID.X
    ISETP.LT.AND P0, PT, R9, 0x20, PT
    @P0 BRA $poll
    IMAD R5, R8, 0x3, RZ
    work:
    LDG.E R6, [R2.64]
    IADD3 R4, R4, 0x1, R6
    IADD3 R7, R7, R4, RZ
    ISETP.GE.AND P0, PT, R4, R5, PT
    @!P0 BRA $work
    STS [RZ], R4
    EXIT
    poll:
    LDS R5, [RZ]
    IADD3 R4, R4, 0x1, RZ
    ISETP.EQ.AND P0, PT, R5, RZ, PT
    @P0 BRA $poll
    STG.E [R2.64], R4)");
  kernel.shared_bytes = 4;
  const auto polls_on = [&](TestMachine& one) {
    return one.run(kernel, {{kBlocks}, {kThreads}}, Words(std::size_t{kBlocks} * kThreads));
  };
  struct Watcher : Observer {
    Watcher() : Observer({Event::Instructions}, Order::Any) {}
  } watcher;
  TestMachine watched{{}, BackendKind::Functional, {.observers = {&watcher}}};
  const Words polls = polls_on(machine);
  EXPECT_GT(polls[std::size_t{kBlocks - 1} * kThreads], 10'000U);
  EXPECT_TRUE(polls == polls_on(watched));
}

// The stores before and after the allocation's end go different ways through the executor.
TEST_P(FunctionalThreads, AnAccessBesideAKnownPlaceIsStillChecked) {
  EXPECT_THAT(error_of<KernelFault>([&] { run("STG.E [R2.64], R0\nSTG.E [R2.64+0x7fff00], R0"); }),
              HasSubstr("out-of-bounds"));
}

// Block 71 faults late, and all after it at once.
TEST_P(FunctionalThreads, TheFirstFaultIsThatOfTheLowestAmongTheEarliestBlocks) {
  EXPECT_THAT(error_of<KernelFault>([&] {
                run(R"(
    ISETP.LT.AND P0, PT, R8, 0x47, PT
    @P0 EXIT
    ISETP.EQ.AND P0, PT, R8, 0x47, PT
    @P0 MOV R5, 0x1000
    loop:
    IADD3 R4, R4, 0x1, RZ
    ISETP.GE.AND P0, PT, R4, R5, PT
    @!P0 BRA $loop
    STG.E [R2.64+0x2], R4)");
              }),
              HasSubstr("block (72, 0, 0), thread (0, 0, 0): misaligned"));
}

TEST_P(FunctionalThreads, BlocksThatDrawTicketsKeepTheirOrder) {
  const Words tickets = run(R"(
    ULDC.64 UR4, c[0x0][0x160]
    MOV R6, UR4
    MOV R7, UR5
    MOV R5, 0x1
    ATOMG.E.ADD.STRONG.GPU PT, R4, [R6.64], R5
    ISETP.NE.AND P0, PT, R0, RZ, PT
    @P0 STG.E [R2.64], R4)");
  for (unsigned thread = 0; thread < tickets.size(); ++thread) {
    ASSERT_EQ(tickets[thread], thread == 0 ? tickets.size() : thread);
  }
  EXPECT_FALSE(has_shared_work());
}

TEST_P(FunctionalThreads, EndlessBlocksAreStillADeadlock) {
  EXPECT_THAT(error_of<Deadlock>([&] { run("again:\nBRA $again"); }),
              HasSubstr("300 warp(s), from block 0 on: in an endless loop"));
}

TEST(IndependentBlocks, HaveNoMeansOfOrderingEachOther) {
  const auto is_independent = [](const char* code) {
    return has_independent_blocks(isa::Kernel(grid_kernel(code)));
  };
  for (const char* code :
       {"LDG.E R4, [R2.64]", "STG.E.STRONG.SM [R2.64], R4", "MEMBAR.SC.CTA",
        "ATOMS.ADD R4, [R0], R5", "00:-:-:-:1 LDGSTS.E.BYPASS.128 [R0], [R2.64]"}) {
    EXPECT_TRUE(is_independent(code)) << code;
  }
  for (const char* code :
       {"LDG.E.STRONG.GPU R4, [R2.64]", "STG.E.STRONG.SYS [R2.64], R4", "MEMBAR.SC.GPU",
        "RED.E.ADD.STRONG.GPU [R2.64], R4", "ATOM.E.ADD.STRONG.SM PT, R4, [R2.64], R5",
        "CCTL.IVALL", "CS2R.32 R4, SR_CLOCKLO"}) {
    EXPECT_FALSE(is_independent(code)) << code;
  }
}

}  // namespace
}  // namespace weft::test
