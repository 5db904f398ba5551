#include <random>

#include "sim/memory/allocation_map.h"
#include "sim/memory/sparse_store.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(ScratchFolder, HidesInItsParentAndGoesWithAllThatItHolds) {
  const Scratch parent;
  {
    const ScratchFolder folder(parent.path());
    parent.write(folder.path().filename() / "deep/file", "text");
    EXPECT_THAT(parent.names(), ElementsAre(testing::StartsWith(".")));
  }
  EXPECT_THAT(parent.names(), ElementsAre());
}

TEST(ScratchFolder, NamesAParentThatIsMissing) {
  const Scratch parent;
  EXPECT_THAT(error_of([&] { const ScratchFolder folder(parent.path("missing")); }),
              HasSubstr(parent.path("missing") + ": No such file"));
}

TEST(OutputFile, LeavesTheOldFileUntilCommitted) {
  const Scratch folder;
  const std::string path = folder.write("result", "old");
  {
    OutputFile abandoned(path);
    abandoned.write("half");
    EXPECT_EQ(folder.read("result"), "old");
  }
  EXPECT_THAT(folder.names(), ElementsAre("result"));
  OutputFile file(path);
  file.write("new");
  file.commit();
  EXPECT_EQ(folder.read("result"), "new");
  EXPECT_THAT(folder.names(), ElementsAre("result"));
}

TEST(OutputFile, WritesThroughASymbolicLink) {
  const Scratch folder;
  std::filesystem::create_symlink(folder.write("target", "old"), folder.path("link"));
  OutputFile file(folder.path("link"));
  file.write("new");
  file.commit();
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link")));
  EXPECT_EQ(folder.read("target"), "new");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Scratch folder;
  EXPECT_THAT(error_of([&] { OutputFile(folder.path("no/file")); }),
              AllOf(HasSubstr("no/file"), HasSubstr("No such file")));
  EXPECT_THAT(error_of([] { OutputFile("/dev/full").write("x"); }), HasSubstr("No space"));
  EXPECT_THAT(error_of([&] { read_text(folder.path(), 1_MiB); }), HasSubstr("folder"));
  EXPECT_THAT(error_of([&] { read_text(folder.write("big", "12345"), 4_B); }), HasSubstr("limit"));
}

TEST(SparseStore, KeepsBytesAcrossPagesAndStartsAsZero) {
  SparseStore store;
  const Address edge = window_of(GpuId{3}) + 100_GiB + Bytes{(2_MiB).count() - 2};
  store.write(edge, std::as_bytes(std::span{"abcd", 4}));
  std::string text(6, 'x');
  store.read(edge, std::as_writable_bytes(std::span{text}));
  EXPECT_EQ(text, std::string("abcd\0\0", 6));
}

TEST(AllocationMap, TakesTheFirstGapThatFits) {
  std::mt19937 random(6);
  AllocationMap memory(Address{}, 1_GiB);
  std::map<Address, Address> ends;
  for (int turn = 0; turn < 2000; ++turn) {
    if (random() % 3 == 0 && !ends.empty()) {
      memory.free(
          ends.extract(std::next(ends.begin(), static_cast<int>(random() % ends.size()))).key());
      continue;
    }
    const Bytes size = 512_B * (1 + random() % 20);
    const Bytes alignment = random() % 2 == 0 ? 512_B : 8_KiB;
    Address first;
    auto next = ends.begin();
    for (; next != ends.end() && first + size > next->first; ++next) {
      first = Address{round_up(next->second.value(), alignment.count())};
    }
    ASSERT_EQ(memory.allocate(size, alignment), first) << turn;
    ends[first] = std::min(first + size + 512_B, next != ends.end() ? next->first : Address{~0ULL});
  }
}

TEST(AllocationMap, KnowsWhereEachAllocationEnds) {
  AllocationMap memory(GpuId{1}, 1_MiB);
  const Address first = *memory.allocate(512_B);
  const Address second = *memory.allocate(100_B);
  EXPECT_EQ(allocated_on(first), GpuId{1});
  EXPECT_EQ(second.value() % 512, 0U);
  EXPECT_TRUE(memory.holds(first + 508_B, 4_B));
  EXPECT_FALSE(memory.holds(first + 512_B, 4_B));
  EXPECT_FALSE(memory.holds(second + 98_B, 4_B));
  EXPECT_FALSE(memory.allocate(1_MiB));
  EXPECT_FALSE(allocated_on(Address::of(&memory)));
}

}  // namespace
}  // namespace weft::test
