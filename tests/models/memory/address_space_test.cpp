#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

TEST(AddressSpace, APageLivesWhereItWasAllocatedUntilItMoves) {
  AddressSpace space(2);
  const Address page = window_of(GpuId{0}) + kGpuPage;
  *space.at(page) = std::byte{9};
  space.relocate(page + 5_B, GpuId{1});
  EXPECT_THAT((std::array{space.locate(window_of(GpuId{0})), space.locate(page),
                          space.locate(page + kGpuPage), space.locate(kHostWindow)}),
              ElementsAre(GpuId{0}, GpuId{1}, GpuId{0}, std::nullopt));
  EXPECT_EQ(*space.at(page), std::byte{9});
}

TEST(AddressSpace, KernelsAndCopiesFollowAPageThatHasMoved) {
  TestMachine machine({"gpus=2", "peer_access=nvlink"});
  machine.memory().relocate(window_of(GpuId{0}), GpuId{1});
  EXPECT_EQ(machine.run("LDG.E R4, [R2.64]\nIADD3 R4, R4, 0x1, RZ\nSTG.E [R2.64], R4\nEXIT", 32,
                        Words(32, 6)),
            Words(32, 7));
  const Activity activity = machine.activity();
  EXPECT_EQ(activity.counters.at("gpu0.remote.reads"), 1U);
  EXPECT_EQ(activity.counters.at("gpu0.l2.read_sectors"), 0U);
  EXPECT_EQ(activity.counters.at("gpu1.l2.read_sectors"), 8U);
  EXPECT_EQ(activity.copies.at(0).from, GpuId{1});
}

}  // namespace
}  // namespace weft::test
