#include "sim/isa/warp/access_forms.h"

#include <hwy/targets.h>

#include <random>

#include "sim/driver/allocation_table.h"
#include "sim/isa/executor/region_cache.h"
#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class AccessForms : public testing::Test {
 protected:
  static constexpr std::uint64_t kStart = 0x2000'0000'1000;
  static constexpr std::size_t kSize = 1024;

  ~AccessForms() override { hwy::SetSupportedTargetsForTest(0); }

  template <class Check>
  void on_every_target(Check check) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
        check(isa::access_forms());
      }
    }
  }

  isa::Lanes random_row() {
    isa::Lanes row;
    std::ranges::generate(row, [&] { return static_cast<std::uint32_t>(random()); });
    return row;
  }

  /// In a row, in a row but for two lanes, at two places, or scattered.
  isa::MemoryAccess random_access() {
    isa::MemoryAccess access{};
    access.lanes = random() % 3 != 0 ? isa::kAllLanes : static_cast<isa::LaneMask>(random() | 8);
    access.bytes = static_cast<std::uint8_t>(1U << random() % 5);
    access.sign_extends = random() % 2 == 0;
    const std::uint64_t pattern = random() % 4;
    const std::uint64_t items = kSize / access.bytes;
    const std::array<std::uint64_t, 2> places{random() % items, random() % 2 * (items - 1)};
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      const std::array<std::uint64_t, 4> item{random() % items, lane + 3, lane + 3,
                                              places[lane / 16]};
      access.addresses[lane] = kStart + item[pattern] * access.bytes;
    }
    if (pattern == 1) {
      std::swap(access.addresses[1 + random() % 15], access.addresses[16 + random() % 15]);
    }
    return access;
  }

  std::mt19937_64 random{5};
};

TEST_F(AccessForms, AddressesAreSumsThatWrapAtTheirWidth) {
  on_every_target([&](const isa::AccessForms& forms) {
    const isa::Lanes low = random_row();
    const isa::Lanes high = random_row();
    const std::uint64_t common = random();
    const auto shift = static_cast<unsigned>(random() % 5);
    isa::MemoryAccess wide{};
    isa::MemoryAccess narrow{};
    forms.wide_addresses(low, high, common, wide);
    forms.narrow_addresses(low, shift, static_cast<std::uint32_t>(common), narrow);
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      ASSERT_EQ(wide.addresses[lane], (std::uint64_t{high[lane]} << 32) + low[lane] + common);
      ASSERT_EQ(narrow.addresses[lane], static_cast<std::uint32_t>((low[lane] << shift) + common));
    }
  });
}

TEST_F(AccessForms, OneActiveLaneOutsideOrMisalignedIsNoticed) {
  on_every_target([&](const isa::AccessForms& forms) {
    isa::MemoryAccess access = random_access();
    ASSERT_TRUE(forms.all_within(access, kStart, kSize));
    ASSERT_FALSE(forms.all_within(access, kStart, 0));
    const std::uint64_t lane = random() % isa::kWarpSize;
    const bool is_active = (access.lanes >> lane & 1) != 0;
    for (const std::uint64_t outside :
         {kStart - access.bytes, kStart + kSize, kStart | ~(~std::uint64_t{0} >> 1)}) {
      access.addresses[lane] = outside;
      ASSERT_EQ(forms.all_within(access, kStart, kSize), !is_active);
    }
    access.addresses[lane] = kStart + kSize - access.bytes;
    ASSERT_TRUE(forms.all_within(access, kStart, kSize));
    access.addresses[lane] = kStart + access.bytes / 2;
    ASSERT_EQ(forms.all_within(access, kStart, kSize), !is_active || access.bytes == 1);
  });
}

TEST_F(AccessForms, BytesMoveAsTheyDoLaneByLane) {
  on_every_target([&](const isa::AccessForms& forms) {
    isa::MemoryAccess access = random_access();
    std::vector<std::byte> bytes(kSize);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    std::vector<std::byte> wanted_bytes = bytes;
    const auto locate = [&](unsigned lane) {
      return &wanted_bytes[access.addresses[lane] - kStart];
    };
    const isa::PlacedBytes place{kStart, bytes};
    const std::array stored{random_row(), random_row(), random_row(), random_row()};
    auto rows = stored;
    auto wanted_rows = stored;

    access.data = wanted_rows.data();
    access.target().load(access.lanes, locate);
    access.data = rows.data();
    isa::MemoryAccess astray = access;
    astray.addresses[3] = random() % 2 == 0 ? kStart + kSize : access.addresses[3] + (1ULL << 32);
    ASSERT_FALSE(forms.load_within(astray, place));
    ASSERT_FALSE(forms.store_within(astray, place));
    ASSERT_TRUE(rows == stored && bytes == wanted_bytes);
    ASSERT_TRUE(forms.load_within(access, place));
    ASSERT_TRUE(rows == wanted_rows);

    rows = stored;
    access.store(access.lanes, locate);
    ASSERT_TRUE(forms.store_within(access, place));
    ASSERT_TRUE(bytes == wanted_bytes);
  });
}

TEST_F(AccessForms, ADirectAccessDoesWhatItsAddressesWouldOrNothing) {
  using isa::Operand;
  constexpr isa::Row kLow = 8;
  constexpr isa::Row kHigh = 9;
  on_every_target([&](const isa::AccessForms& forms) {
    isa::MemoryAccess access = random_access();
    const bool loads = random() % 2 == 0;
    const bool is_wide = random() % 2 == 0;
    isa::Instruction instruction;
    instruction.operation = loads ? isa::Operation::Load : isa::Operation::Store;
    instruction.space = is_wide ? isa::Space::Global : isa::Space::Shared;
    instruction.access_bytes = access.bytes;
    instruction.modifiers.is_signed = access.sign_extends;
    instruction.sources[0] = {kLow, Operand::kRegisters};
    instruction.sources[1] = {kHigh, Operand::kRegisters};
    // Large enough for a carry between the words, and the result may take the address's place.
    instruction.address_offset = static_cast<std::int32_t>(random() % 0x4000) - 0x1000;
    instruction.result = instruction.stored = random() % 2 == 0 ? kLow : isa::kFirstRegisterRow;
    const std::array<std::uint64_t, 5> slips{0, 0, kSize, access.bytes / 2U,
                                             is_wide ? 1ULL << 32 : 0};
    access.addresses[3] += slips[random() % slips.size()];

    std::array<isa::Lanes, 12> rows;
    std::ranges::generate(rows, [&] { return random_row(); });
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      const std::uint64_t own =
          access.addresses[lane] - static_cast<std::uint64_t>(instruction.address_offset);
      rows[kLow][lane] = static_cast<std::uint32_t>(own);
      rows[kHigh][lane] = static_cast<std::uint32_t>(own >> 32);
    }
    std::vector<std::byte> bytes(kSize);
    std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random()); });
    auto wanted_rows = rows;
    auto wanted_bytes = bytes;
    const bool fits = forms.all_within(access, kStart, kSize);
    if (fits) {
      const auto locate = [&](unsigned lane) {
        return &wanted_bytes[access.addresses[lane] - kStart];
      };
      access.data = &wanted_rows[instruction.result];
      loads ? access.target().load(access.lanes, locate) : access.store(access.lanes, locate);
    }

    const std::array<isa::Lanes, 1> literals{};
    isa::Registers registers(rows, literals);
    ASSERT_EQ(
        forms.direct_access(instruction)(registers, instruction, access.lanes, {kStart, bytes}),
        fits);
    ASSERT_TRUE(rows == wanted_rows && bytes == wanted_bytes);
  });
}

TEST_F(AccessForms, WordsOfALineReachTheLanesThatAsk) {
  on_every_target([&](const isa::AccessForms& forms) {
    const isa::Lanes line = random_row();
    const std::byte* const bytes = std::as_bytes(std::span{line}).data();
    const auto size = static_cast<std::uint8_t>(4U << random() % 3);
    const isa::LaneMask lanes = random_access().lanes;
    isa::LineOffsets offsets;
    std::ranges::generate(
        offsets, [&] { return static_cast<std::uint8_t>(random() * size % sizeof(line)); });
    std::array rows{random_row(), random_row(), random_row(), random_row()};
    auto wanted = rows;
    isa::LoadTarget{wanted.data(), size}.load(lanes,
                                              [&](unsigned lane) { return bytes + offsets[lane]; });
    forms.load_from_line({rows.data(), size}, lanes, offsets, bytes);
    ASSERT_TRUE(rows == wanted);
  });
}

TEST(RegionCache, ForgetsWhatGoesOutOfReach) {
  const SystemInfo system = Experiment::of_system("h100", {"system.gpus=2"}).system().info();
  AllocationTable space(system);
  const Address own = space.allocate(GpuId{0}, 100_B);
  const Address peers = space.allocate(GpuId{1}, 100_B);
  const Address pinned = space.allocate_pinned(100_B).start;
  const Address managed = space.add_managed().allocate(100_B).value();
  isa::RegionCache cache(space.view_from(GpuId{0}));
  const auto expect_lost = [&](Address address, auto lose) {
    EXPECT_NE(cache.find(address.value() + 99), nullptr);
    EXPECT_EQ(cache.find(address.value() + 100), nullptr);
    lose();
    EXPECT_EQ(cache.find(address.value()), nullptr);
  };
  expect_lost(own, [&] { space.free_device(own); });
  expect_lost(peers, [&] { space.enable_peer(GpuId{0}, GpuId{1}, false); });
  expect_lost(pinned, [&] { space.unpin(pinned); });
  expect_lost(managed, [&] { space.free_managed({managed, 100_B}); });
}

}  // namespace
}  // namespace weft::test
