// What is mapped around allocations, and what is said of accesses to it.
#include <fmt/format.h>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

class Margins : public testing::Test {
 protected:
  [[nodiscard]] std::optional<isa::Margin> at(Address start, std::int64_t offset,
                                              bool writes = false, Bytes size = 4_B) const {
    return space.view_from(GpuId{0}).margin_at(
        {Address{start.value() + static_cast<std::uint64_t>(offset)}, size}, writes);
  }
  /// Whether the last word that is mapped ends at this offset.
  [[nodiscard]] bool ends_at(Address start, std::int64_t offset) const {
    return at(start, offset - 4) && !at(start, offset);
  }

  SystemInfo system = test_system({"gpus=2"}).system().info();
  AllocationTable space{system};
};

// The offsets at which an H200 first faulted.
TEST_F(Margins, EndWhereACardsDo) {
  EXPECT_TRUE(ends_at(space.allocate(GpuId{0}, 3'000'000_B), 4'194'304));
  EXPECT_TRUE(ends_at(space.allocate_pinned(3'000'000_B).start, 3'002'368));
  ManagedArena& managed = space.add_managed();
  const Address small = managed.allocate(1000_B).value_or(Address{});
  EXPECT_TRUE(ends_at(small, 2'097'152));
  EXPECT_FALSE(at(small, -4));
  EXPECT_TRUE(ends_at(managed.allocate(3'000'000_B).value_or(Address{}), 3'002'368));
}

TEST_F(Margins, OnlySmallAllocationsStayMappedOnceFreed) {
  const Address large = space.allocate(GpuId{0}, 3_MiB);
  const Address small = space.allocate(GpuId{0}, 1000_B);
  space.free_device(large);
  EXPECT_FALSE(at(small, -1024));
  space.free_device(small);
  EXPECT_TRUE(at(small, 0).value_or(isa::Margin{}).is_freed);
  ASSERT_EQ(space.allocate(GpuId{0}, 4_B), large);
  EXPECT_TRUE(at(large, 4));
}

TEST_F(Margins, BeforeAGpusFirstAllocationIsStillThatGpusMemory) {
  for (const GpuId gpu : {GpuId{0}, GpuId{1}}) {
    const Address first = space.allocate(gpu, 1000_B);
    EXPECT_EQ(allocated_on(at(first, -4).value_or(isa::Margin{}).in_machine), gpu);
    EXPECT_FALSE(at(first, -2'097'156));
  }
}

TEST_F(Margins, NoWriteReachesTheHeapBesideARegisteredBuffer) {
  alignas(4096) static std::array<std::byte, 4096> page{};
  AddressSpace machines(1);
  const call::MapHost map = space.pin(std::span{page}.subspan(1024, 1000));
  machines.map_host(map.place, {map.start.host_pointer(), map.size.count()});
  const auto bytes_for = [&](std::int64_t offset, bool writes) {
    const auto margin = at(Address::of(&page[1024]), offset, writes, 16_B);
    return machines.host_bytes(margin.value_or(isa::Margin{}).in_machine, 16_B);
  };
  EXPECT_EQ(bytes_for(992, false).data(), &page[1024 + 992]);
  for (const std::int64_t offset : {-16, 992, 1008}) {
    ASSERT_EQ(bytes_for(offset, true).size(), 16U);
    EXPECT_GE(Address::of(bytes_for(offset, true).data()) - Address::of(page.data()), 4_KiB);
  }
  EXPECT_FALSE(at(Address::of(page.data()), 4096));
}

TEST(PinnedPool, ReusesAndClearsWhatIsFreed) {
  Bytes mapped;
  PinnedPool pool(mapped, nullptr);
  const auto first = pool.allocate(1500_KiB);
  const auto second = pool.allocate(1500_KiB);
  EXPECT_FALSE(pool.page_at(Address::of(first.data()))
                   .value_or(Allocation{})
                   .holds(Address::of(second.data()), 1_B));
  first[5] = std::byte{1};
  pool.free(Address::of(first.data()));
  EXPECT_EQ(pool.allocate(1_KiB).data(), first.data());
  EXPECT_EQ(first[5], std::byte{});
}

TEST(StrayFindings, AreBoundedAndTheSameOnAnyBackendAndThreads) {
  std::string code(kPrologue);
  for (unsigned load = 0; load < 20; ++load) {
    code += fmt::format("LDG.E R4, [R2.64+{:#x}]\n", 4 + 4 * load);
  }
  const auto kernel = assemble(code + "STG.E [R2.64+0x8], R0\nEXIT");
  const auto messages = [&](BackendKind backend, unsigned threads) {
    TestMachine machine({}, backend, {.workers = std::make_shared<WorkerPool>(threads)});
    machine.run(kernel, {{70}, {32}}, Words(32));
    Strings found;
    for (const Finding& finding : machine.runtime().activity().findings) {
      found.push_back(finding.message);
    }
    return found;
  };
  const Strings found = messages(BackendKind::Functional, 1);
  ASSERT_EQ(found.size(), 17U);
  EXPECT_THAT(found.front(),
              AllOf(HasSubstr("stray write of 4 bytes, 0 bytes past the end"),
                    HasSubstr("140 such"), HasSubstr("block (0, 0, 0), thread (30, 0, 0)")));
  EXPECT_THAT(found.back(), HasSubstr("5 more"));
  EXPECT_EQ(messages(BackendKind::Functional, 3), found);
  EXPECT_EQ(messages(BackendKind::Sim, 3), found);
}

}  // namespace
}  // namespace weft::test
