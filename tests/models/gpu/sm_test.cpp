// An SM's timing, in exact cycles, as kernels read it from the clock.
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

std::string repeated(std::string_view line, unsigned times) {
  std::string code;
  while (times-- > 0) {
    code += std::string(line) + "\n";
  }
  return code;
}

class SmTiming : public testing::Test {
 protected:
  static constexpr unsigned kL1 = 30;
  static constexpr unsigned kL2 = kL1 + 2 * 50 + 20;

  TestMachine machine{
      {"gpu.tlb.ideal=true", "gpu.sms=1", "gpu.l1.latency=30", "gpu.crossbar.latency=50",
       "gpu.l2.latency=20", "gpu.sm.lsu.shared_latency=25", "gpu.sm.branch_latency=11",
       "gpu.sm.lsu.interval=2", "gpu.sm.lsu.fence_latency=300", "gpu.sm.lsu.idle_fence_latency=150",
       "gpu.l2.sector_latency=0", "gpu.l1.merge_window=0", "gpu.sm.start_interval=0",
       "gpu.sm.multiply_wide_pause=2", "gpu.sm.multiply_high_latency=3"}};
};

TEST_F(SmTiming, StallCountsSpaceAWarpsInstructions) {
  EXPECT_EQ(machine.cycles_of(repeated("00:-:-:-:5 NOP", 10)), 50U);
}

TEST_F(SmTiming, ATakenBranchTakesItsLatencyOrItsStallCount) {
  EXPECT_EQ(machine.cycles_of("00:-:-:-:5 BRA $far\nNOP\nfar:"), 11U);
  EXPECT_EQ(machine.cycles_of("00:-:-:-:e BRA $far\nNOP\nfar:"), 14U);
  EXPECT_EQ(machine.cycles_of("00:-:-:-:5 @!PT BRA $far\nfar:"), 5U);
}

TEST_F(SmTiming, SomeInstructionsTakeLongerThanTheirStallCounts) {
  EXPECT_EQ(machine.cycles_of("00:-:-:-:a IMAD.HI.U32 R4, R5, R6, RZ"),
            machine.cycles_of("00:-:-:-:a IMAD.WIDE.U32 R4, R5, R6, RZ") + 3);
  EXPECT_EQ(machine.cycles_of("00:-:-:-:1 BSSY B0, $far\n00:-:-:-:5 BSYNC B0\nfar:"), 1U + 5 + 8);
}

TEST_F(SmTiming, PipesLimitTheRateAndWorkSideBySide) {
  const std::string add = "00:-:-:-:1 IADD3 R4, R5, R6, RZ\n";
  const std::string multiply = "00:-:-:-:1 IMAD R7, R5, R6, RZ\n";
  const auto cost = [&](const std::string& code, unsigned threads = 32) {
    return machine.cycles_of(repeated(code, 200), threads) -
           machine.cycles_of(repeated(code, 100), threads);
  };
  EXPECT_EQ(cost(add), 200U);
  EXPECT_EQ(cost(add + multiply), 200U);
  EXPECT_EQ(cost("00:-:-:-:1 IMAD.WIDE R8, R5, R6, RZ"), 400U);
  EXPECT_EQ(cost(add, 128), 200U);  // Four warps have a sub-core each.
  EXPECT_EQ(cost(add, 256), 400U);
  EXPECT_EQ(cost("00:-:-:-:4 NOP", 512), 400U);  // Other warps fill a warp's stalls.
}

TEST_F(SmTiming, AWideProductHoldsUpItsSubCoreUnlessNoLaneExecutesIt) {
  const std::string after = "00:-:-:-:1 FADD R4, R5, R6\n";
  EXPECT_EQ(machine.cycles_of("00:-:-:-:1 IMAD.WIDE R8, R5, R6, RZ\n" + after), 1U + 2 + 1);
  EXPECT_EQ(machine.cycles_of("00:-:-:-:1 @!PT IMAD.WIDE R8, R5, R6, RZ\n" + after), 1U + 1);
}

TEST_F(SmTiming, EverySecondFloatInARowTakesTheMultiplier) {
  const auto after_floats = [&](unsigned count) {
    return machine.cycles_of(repeated("00:-:-:-:1 FADD R4, R5, R6", count) +
                             "00:-:-:-:1 IMAD R7, R5, R6, RZ");
  };
  EXPECT_EQ(after_floats(1), 2U);
  EXPECT_EQ(after_floats(2), 4U);
  EXPECT_EQ(after_floats(3), 4U);
}

TEST_F(SmTiming, ALoadThatNoLaneExecutesStillCrossesThePipeline) {
  EXPECT_EQ(machine.cycles_of("@!PT LDS R4, [RZ]"), 25U);
  EXPECT_EQ(machine.cycles_of("@!PT LDG.E R4, [R2.64]"), 25U);
  EXPECT_EQ(machine.counter("l1.load_sectors"), 0U);
}

TEST_F(SmTiming, OnlyAWaitOnItsScoreboardWaitsForALoad) {
  const std::string load = "00:-:1:-:1 LDS R4, [RZ]\n";
  EXPECT_EQ(machine.cycles_of(load + "04:-:-:-:f NOP"), 25U);
  EXPECT_EQ(machine.cycles_of(load + "02:-:-:-:f NOP"), 25U + 15);
}

TEST_F(SmTiming, EachBankConflictCostsAPass) {
  EXPECT_EQ(machine.cycles_of("LDS R4, [R0.X4]"), 25U);
  EXPECT_EQ(machine.cycles_of("SHF.L.U32 R5, R0, 0x7, RZ\nNOP\n---\nLDS R4, [R5]"), 25U + 2 * 31);
  EXPECT_EQ(machine.counter("shared.passes"), 32U);
}

TEST_F(SmTiming, OneSubCoreAloneUsesEveryOtherPass) {
  const auto cost = [&](unsigned threads) {
    const auto cycles = [&](unsigned loads) {
      return machine.cycles_of(
          "SHF.L.U32 R5, R0, 0x7, RZ\nLOP3.LUT R5, R5, 0xfff, RZ, 0xc0, !PT\n---\n" +
              repeated("00:-:1:-:1 LDS R4, [R5]", loads),
          threads);
    };
    return (cycles(40) - cycles(20)) / 20;
  };
  EXPECT_EQ(cost(32), 64U);
  EXPECT_EQ(cost(64), 64U);
  EXPECT_EQ(cost(128), 128U);
}

TEST_F(SmTiming, LoadsTakeTheLatencyOfTheLevelThatHasThem) {
  const std::string load = "LDG.E R4, [R2.64]\n";
  EXPECT_EQ(machine.cycles_of(load), kL2);
  EXPECT_EQ(machine.cycles_of(load + "---\n" + load), kL1);
  EXPECT_EQ(machine.cycles_of(load + "---\nLDG.E.STRONG.GPU R4, [R2.64]"), kL2);
  EXPECT_EQ(machine.cycles_of(load + "CCTL.IVALL\nNOP\n---\n" + load), kL2);
  EXPECT_EQ(machine.cycles_of("STL [RZ], R0\nNOP\n---\nLDL R4, [RZ]"), kL1);
}

TEST_F(SmTiming, ALoadOfManyLinesLooksUpTheirTagsBeforeItsPasses) {
  const std::string load = "LDG.E R4, [R6.64]\n";
  EXPECT_EQ(
      machine.cycles_of("MOV R5, 0x7c\nIMAD.WIDE.U32 R6, R0, R5, R2\n" + load + "---\n" + load),
      kL1 + (32 / 4 - 1) + 2 * 31);
}

TEST_F(SmTiming, AHitWaitsForAnEarlierMissOfItsWarp) {
  EXPECT_EQ(machine.cycles_of("LDG.E R4, [R2.64]\n---\n00:-:-:-:1 LDG.E R5, [R2.64+0x1000]\n"
                              "00:-:1:-:1 LDG.E R4, [R2.64]"),
            kL2);
}

TEST_F(SmTiming, AFenceWaitsForEarlierStores) {
  EXPECT_EQ(machine.cycles_of("MEMBAR.SC.GPU"), 150U);
  EXPECT_EQ(machine.cycles_of("00:-:-:-:1 STG.E [R2.64], R0\nMEMBAR.SC.GPU"), kL2 - kL1 + 300);
}

TEST_F(SmTiming, EveryCycleOfAWarpIsAnIssueOrHasOneReason) {
  const Words lifetime = machine.run(assemble(R"(
    CS2R.32 R8, SR_CLOCKLO
    MOV R2, c[0x0][0x160]
    MOV R3, c[0x0][0x164]
    LDG.E R4, [R2.64]
    BAR.SYNC 0x0
    LDS R5, [RZ]
    MEMBAR.SC.GPU
    CS2R.32 R9, SR_CLOCKLO
    STG.E.64 [R2.64], R8
    00:-:-:-:1 EXIT)"),
                                     {}, Words(8));
  std::uint64_t accounted = machine.counter("sm.warp_instructions");
  for (const auto& [name, value] : machine.activity().counters) {
    accounted += name.starts_with("gpu0.stall.") ? value : 0;
  }
  // The second clock is read three cycles before the warp has gone.
  EXPECT_EQ(accounted, lifetime[1] - lifetime[0] + 3);
  EXPECT_EQ(machine.counter("stall.memory"), kL2 - 1);
  EXPECT_EQ(machine.counter("stall.short"), 25U - 1);
  EXPECT_EQ(machine.counter("stall.fence"), 150U - 1);
}

TEST(Sm, OtherWarpsTakeAPipeThatIsFreeSoonerThanItsUnitsIntervalSays) {
  const auto cycles_of = [](const std::string& instruction, const std::string& setting) {
    TestMachine machine({"gpu.sm.reduce_interval=2", setting});
    const std::string code = "00:-:-:-:f " + instruction + "\n";
    return machine.cycles_of(repeated(code, 60), 512) - machine.cycles_of(repeated(code, 30), 512);
  };
  for (const auto& [instruction, key] :
       {std::pair{"@!PT IMAD.WIDE R8, R5, R6, RZ", "gpu.sm.multiply_wide_interval="},
        {"REDUX.SUM UR4, R5", "gpu.sm.exchange_interval="}}) {
    EXPECT_EQ(cycles_of(instruction, std::string(key) + "14"),
              cycles_of(instruction, std::string(key) + "2"))
        << instruction;
  }
}

TEST(SmBackPressure, OutstandingRequestsAreBounded) {
  const auto cycles = [](const std::string& requests) {
    std::string loads;
    for (unsigned line = 0; line < 8; ++line) {
      loads += "00:-:1:-:1 LDG.E R4, [R2.64+0x" + std::to_string(line) + "00]\n";
    }
    return TestMachine({"gpu.tlb.ideal=true", "gpu.crossbar.latency=50", "gpu.l2.latency=0",
                        "gpu.l1.requests=" + requests})
        .cycles_of(loads);
  };
  EXPECT_LT(cycles("8"), 200U);
  EXPECT_GT(cycles("1"), 800U);
}

}  // namespace
}  // namespace weft::test
