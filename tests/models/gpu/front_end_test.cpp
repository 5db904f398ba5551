// Register banks, and the caches for constants and code.
#include "models/gpu/sm/constant_cache.h"
#include "models/gpu/sm/instruction_cache.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

TEST(RegisterBanks, SourcesCountByParityUnlessTheyWereKept) {
  const isa::Kernel kernel(assemble(R"(
    FFMA R0, R2.reuse, R4, -R7
    FFMA R1, R2, R3, R3
    @P0 ISETP.GT.AND P1, PT, R6, 0x1, PT
    DADD R8, R2, R4
    EXIT)"));
  const auto reads = [&](std::size_t index) { return kernel.instructions()[index].bank_reads; };
  using isa::BankReads;
  EXPECT_THAT(reads(0), ElementsAre(BankReads{2, 1}, BankReads{2, 1}));
  EXPECT_THAT(reads(1), ElementsAre(BankReads{1, 1}, BankReads{0, 1}));
  EXPECT_THAT(reads(2), ElementsAre(BankReads{1, 0}, BankReads{1, 0}));
  EXPECT_THAT(reads(3), ElementsAre(BankReads{2, 2}, BankReads{2, 2}));
}

TEST(ConstantCache, ColdLinesMissesAndLanesThatDifferEachTakeTheirTime) {
  ConstantCache cache({2_cycles, 128_B, 70_cycles, 200_cycles});
  const auto load = [&](Cycles cycle, std::uint64_t address, isa::LaneMask lanes = 1) {
    isa::MemoryAccess access;
    access.lanes = lanes;
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      access.addresses[lane] = address + lane;
    }
    return (cache.load(3, access, cycle) - cycle).count();
  };
  EXPECT_EQ(load(0_cycles, 0), 270);
  EXPECT_EQ(load(1000_cycles, 8), 0);
  EXPECT_EQ(load(2000_cycles, 0, 0xf), 6);
  EXPECT_EQ(load(3000_cycles, 128), 70);
  EXPECT_EQ(load(4000_cycles, 0), 70);
  cache.invalidate();
  EXPECT_EQ(load(5000_cycles, 0), 270);
}

TEST(InstructionCache, CodeThatDoesNotFitArrivesAtTheRateOfItsMisses) {
  std::string code;
  for (int i = 0; i < 23; ++i) {
    code += "MOV R0, R1\n";
  }
  const isa::Kernel kernel(assemble(code + "EXIT"));
  InstructionCache cache({256_B, 40_cycles});
  EXPECT_FALSE(cache.holds(kernel));
  std::vector<std::int64_t> arrivals;
  for (const std::size_t index : {0U, 7U, 8U, 0U, 16U, 0U}) {
    arrivals.push_back(cache.fetch(kernel, kernel.instructions()[index], 100_cycles).count());
  }
  EXPECT_THAT(arrivals, ElementsAre(100, 100, 140, 100, 180, 220));
}

}  // namespace
}  // namespace weft::test
