#include <random>

#include "models/memory/l1/coalescer.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

isa::MemoryAccess strided(std::uint64_t start, std::uint64_t stride, std::uint8_t bytes = 4,
                          isa::LaneMask lanes = isa::kAllLanes) {
  isa::MemoryAccess access{{}, lanes, bytes};
  for (std::size_t lane = 0; lane < isa::kWarpSize; ++lane) {
    access.addresses[lane] = start + stride * lane;
  }
  return access;
}

std::pair<std::size_t, unsigned> lines_and_sectors(const isa::MemoryAccess& access) {
  LineAccesses buffer;
  const auto parts = coalesce(access, buffer);
  unsigned sectors = 0;
  isa::LaneMask lanes = 0;
  for (const LineAccess& part : parts) {
    sectors += count_of(part.sectors);
    lanes ^= part.lanes;
  }
  EXPECT_EQ(lanes, access.lanes);
  return {parts.size(), sectors};
}

TEST(Coalescer, CountsLinesAndSectors) {
  using Counts = std::pair<std::size_t, unsigned>;
  EXPECT_EQ(lines_and_sectors(strided(0, 4)), Counts(1, 4));
  EXPECT_EQ(lines_and_sectors(strided(4, 4)), Counts(2, 5));
  EXPECT_EQ(lines_and_sectors(strided(0, 0)), Counts(1, 1));
  EXPECT_EQ(lines_and_sectors(strided(0, 16, 16)), Counts(4, 16));
  EXPECT_EQ(lines_and_sectors(strided(0, 32)), Counts(8, 32));
  EXPECT_EQ(lines_and_sectors(strided(0, 128, 4, 0b1011)), Counts(3, 3));
  isa::MemoryAccess one_astray = strided(0, 4);
  one_astray.addresses[31] = 4096;
  EXPECT_EQ(lines_and_sectors(one_astray), Counts(2, 5));
  isa::MemoryAccess back_and_forth = strided(0, 0);
  back_and_forth.addresses[5] = 4096;
  EXPECT_EQ(lines_and_sectors(back_and_forth), Counts(2, 2));
}

TEST(SharedBanks, ConflictsFollowTheStride) {
  EXPECT_EQ(bank_passes(strided(0, 4)), 1U);
  EXPECT_EQ(bank_passes(strided(0, 0)), 1U);
  EXPECT_EQ(bank_passes(strided(0, 1, 1)), 1U);
  EXPECT_EQ(bank_passes(strided(0, 8)), 2U);
  EXPECT_EQ(bank_passes(strided(0, 128)), 32U);
  EXPECT_EQ(bank_passes(strided(0, 132)), 1U);
  EXPECT_EQ(bank_passes(strided(0, 128, 4, 0b111)), 3U);
  EXPECT_EQ(bank_passes(strided(0, 16, 16)), 4U);
  EXPECT_EQ(bank_passes(strided(0, 32, 16)), 8U);
}

TEST(SharedBanks, TheOrderOfLanesWithinAPassDoesNotMatter) {
  std::mt19937 random(3);
  for (unsigned round = 0; round < 500; ++round) {
    const auto bytes = static_cast<std::uint8_t>(1U << random() % 5);
    const std::uint64_t items = random() % 257 - 128;
    const isa::MemoryAccess even = strided((8192 + random() % 64) * bytes, items * bytes, bytes);
    isa::MemoryAccess uneven = even;
    std::swap(uneven.addresses[2], uneven.addresses[5]);
    ASSERT_EQ(bank_passes(even), bank_passes(uneven)) << round;
  }
}

TEST(Banks, NeighboursShareWideLoadsAndAtomicsTakeTurns) {
  EXPECT_EQ(shared_load_passes(strided(0, 0, 16)), 2U);
  EXPECT_EQ(shared_load_passes(strided(0, 16, 16)), 4U);
  isa::MemoryAccess one_word = strided(0, 0);
  EXPECT_EQ(atomic_passes(one_word, 2), 32U);
  one_word.atomic.kind = isa::AtomicKind::CompareAndSwap;
  EXPECT_EQ(atomic_passes(one_word, 2), 64U);
  one_word.atomic.kind = isa::AtomicKind::Count;
  EXPECT_EQ(atomic_passes(one_word, 2), 1U);
}

TEST(Banks, TheL1IsHeldByItsDataOrByItsTags) {
  const auto passes = [](const isa::MemoryAccess& access) {
    LineAccesses buffer;
    return cache_passes(access, coalesce(access, buffer), 4);
  };
  EXPECT_EQ(passes(strided(0, 4)), 1U);
  EXPECT_EQ(passes(strided(0, 132)), 8U);
  EXPECT_EQ(passes(strided(0, 128)), 32U);
}

TEST(ByteMask, CopiesItsBytesAndNoOthers) {
  std::mt19937 random(1);
  LineData ones;
  ones.fill(std::byte{1});
  for (unsigned round = 0; round < 100; ++round) {
    ByteMask mask;
    for (unsigned run = 0; run < 4; ++run) {
      mask.add(ByteMask::of_range(static_cast<unsigned>(random() % 89),
                                  static_cast<unsigned>(random() % 40)));
    }
    LineData line{};
    mask.copy(ones.data(), line.data());
    for (unsigned offset = 0; offset < kLineBytes; ++offset) {
      ASSERT_EQ(line[offset] == std::byte{1}, mask.has(offset));
    }
  }
}

}  // namespace
}  // namespace weft::test
