// Races in hand-written code. tests/programs/checks has the patterns that compilers emit.
#include <fmt/format.h>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class Races : public testing::TestWithParam<std::pair<BackendKind, unsigned>> {
 protected:
  /// In 70 blocks of two warps. P0 holds in the first warp, and R1 is the thread's lane.
  static Strings races_in(std::string_view code) {
    const auto [backend, threads] = GetParam();
    TestMachine machine({}, backend,
                        {.diagnoses = true, .workers = std::make_shared<WorkerPool>(threads)});
    machine.run(assemble(fmt::format("{}ISETP.LT.AND P0, PT, R0, 0x20, PT\n"
                                     "LOP3.LUT R1, R0, 0x1f, RZ, 0xc0, !PT\n{}\nEXIT",
                                     kPrologue, code)),
                {{70}, {64}}, Words(64));
    Strings messages;
    for (const Finding& finding : machine.runtime().activity().findings) {
      messages.push_back(finding.message);
    }
    return messages;
  }
};

INSTANTIATE_TEST_SUITE_P(Backends, Races,
                         testing::Values(std::pair{BackendKind::Sim, 3U},
                                         std::pair{BackendKind::Functional, 1U},
                                         std::pair{BackendKind::Functional, 3U}));

TEST_P(Races, AreCountedOverAllBlocksAndShownForTheFirst) {
  EXPECT_THAT(races_in("@P0 STS [R1.X4], R0\n@!P0 LDS R4, [R1.X4]"),
              ElementsAre(AllOf(HasSubstr("of block (0, 0, 0)"), HasSubstr("2240 such"),
                                HasSubstr("(@P0 STS"), HasSubstr("(@!P0 LDS"))));
}

TEST_P(Races, OnlyABarrierThatBothReachOrdersThem) {
  const auto with = [](const char* between) {
    return races_in(fmt::format("@P0 STS [R1.X4], R0\n{}\n@!P0 LDS R4, [R1.X4]", between)).size();
  };
  EXPECT_EQ(with("BAR.SYNC 0x0"), 0U);
  EXPECT_EQ(with("@P0 BAR.ARV 0x1, 0x40\n@!P0 BAR.SYNC 0x1, 0x40"), 0U);
  EXPECT_EQ(with("@!P0 BAR.ARV 0x1, 0x40\n@P0 BAR.SYNC 0x1, 0x40"), 1U);
  EXPECT_EQ(with("MEMBAR.SC.CTA"), 1U);
}

TEST_P(Races, StoresConflictOnlyWhereTheirBytesDiffer) {
  EXPECT_EQ(races_in("STS [R1.X4], R1").size(), 0U);
  EXPECT_EQ(races_in("STS [R1.X4], R0").size(), 1U);
  EXPECT_EQ(races_in("@P0 STS.U8 [R1.X4], R0\n@!P0 STS.U8 [R1.X4+0x1], R0").size(), 0U);
}

}  // namespace
}  // namespace weft::test
