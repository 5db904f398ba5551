#include <random>

#include "models/memory/l1/known_patterns.h"
#include "models/memory/l1/line_access.h"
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

TEST(KnownPatterns, APatternThatComesAgainElsewhereGetsTheCoalescersAnswers) {
  std::mt19937_64 random(3);
  for (int pattern = 0; pattern < 400; ++pattern) {
    const auto bytes = static_cast<std::uint8_t>(1U << random() % 5);
    const auto lanes =
        random() % 2 == 0 ? isa::kAllLanes : static_cast<isa::LaneMask>(random() | 64);
    isa::MemoryAccess access = strided(1 << 20, bytes * (random() % 3), bytes, lanes);
    for (std::uint64_t strays = random() % 3 * 4; strays-- > 0;) {
      access.addresses[random() % isa::kWarpSize] = random() % 512 * bytes + (1 << 20);
    }
    for (int repeat = 0; repeat < 6; ++repeat) {
      const std::uint64_t shift = (repeat % 2 == 0 ? kLineBytes : bytes) * (random() % 64);
      for (std::uint64_t& address : access.addresses) {
        address += shift;
      }
      ASSERT_EQ(known_patterns::in_shared(access, false), bank_passes(access));
      ASSERT_EQ(known_patterns::in_shared(access, true), shared_load_passes(access));
      // A distance that 32 bits do not show.
      isa::MemoryAccess global = access;
      global.addresses[6] += static_cast<std::uint64_t>(repeat / 4) << 32;
      LineAccesses buffer;
      LineAccesses own_buffer;
      const auto wanted = coalesce(global, buffer);
      const auto [found, passes] = known_patterns::in_cache(global, 4, own_buffer);
      ASSERT_EQ(passes, std::max(bank_passes(global), tag_passes(wanted, 4)));
      ASSERT_TRUE(std::ranges::equal(found, wanted, [&](const LineAccess& one, LineAccess other) {
        other.is_run = false;
        return one.line == other.line && one.lanes == other.lanes && one.sectors == other.sectors &&
               bytes_in(global, one) == bytes_in(global, other);
      }));
    }
  }
}

TEST(Banks, TheL1IsHeldByItsDataOrByItsTags) {
  const auto passes = [](const isa::MemoryAccess& access) {
    LineAccesses buffer;
    return known_patterns::in_cache(access, 4, buffer).passes;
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
