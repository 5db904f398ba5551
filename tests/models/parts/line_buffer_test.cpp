#include "models/parts/line_buffer.h"

#include <deque>
#include <random>

#include "sim/isa/lanes.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

using Found = LineBuffer::Found;

MemoryRequest read_of(unsigned line, SectorMask sectors = 1, Cycles fresh_since = {}) {
  return {.line = line_address(line), .sectors = sectors, .fresh_since = fresh_since};
}

Found look(LineBuffer& buffer, MemoryRequest request) { return buffer.look_up(request); }

TEST(LineBuffer, AReadWaitsForAFillAndThenHitsItsCopy) {
  LineBuffer buffer(4);
  MemoryRequest fill = read_of(0, 0b11);
  buffer.expect(fill);
  MemoryRequest early = read_of(0, 0b10);
  EXPECT_EQ(buffer.look_up(early), Found::OnItsWay);
  EXPECT_EQ(buffer.missing(early, early.line, kWholeLine), 0b1100);
  fill.data.fill(std::byte{5});
  EXPECT_THAT(buffer.fill(fill), ElementsAre(&early));
  MemoryRequest late = read_of(0);
  EXPECT_EQ(buffer.look_up(late), Found::Hit);
  EXPECT_EQ(early.data[kSectorBytes], std::byte{5});
  EXPECT_EQ(late.data[0], std::byte{5});
}

TEST(LineBuffer, AnInvalidationAStrongReadAndAWriteEachEndACopy) {
  MemoryRequest strong = read_of(0);
  strong.is_strong = true;
  MemoryRequest write = read_of(0, 0b1000);
  write.kind = AccessKind::Write;
  for (const MemoryRequest& ender : {read_of(0, 1, 11_cycles), strong, write}) {
    LineBuffer buffer(4);
    buffer.keep({line_address(0), kWholeLine, 10_cycles});
    EXPECT_EQ(look(buffer, read_of(0, 1, 10_cycles)), Found::Hit);
    EXPECT_EQ(look(buffer, ender), Found::Miss);
    EXPECT_EQ(look(buffer, read_of(0)), Found::Miss);
  }
}

TEST(LineBuffer, AnEmptyPlaceGoesFirstAndThenTheLeastRecentlyUsed) {
  LineBuffer buffer(3);
  for (const unsigned line : {0U, 1U, 2U}) {
    buffer.keep({line_address(line), 1});
  }
  look(buffer, read_of(0));
  buffer.drop(line_address(2));
  buffer.keep({line_address(3), 1});
  buffer.keep({line_address(4), 1});
  std::vector<bool> hits;
  for (unsigned line = 0; line < 5; ++line) {
    hits.push_back(look(buffer, read_of(line)) == Found::Hit);
  }
  EXPECT_THAT(hits, ElementsAre(true, false, false, true, true));
}

// One SM's reads, writes and prefetches, with replies in any order.
TEST(LineBuffer, EveryReadGetsWhatWasLastWrittenBeforeIt) {
  std::mt19937 random(1);
  LineBuffer buffer(4, 2);
  std::array<std::uint8_t, 6> memory{};
  std::deque<MemoryRequest> requests;
  std::vector<MemoryRequest*> below;
  unsigned served = 0;
  const auto check = [&](const MemoryRequest& read) {
    isa::for_each_bit(read.sectors, [&](std::size_t sector) {
      EXPECT_EQ(std::to_integer<unsigned>(read.data[sector * kSectorBytes]), read.note);
    });
    ++served;
  };
  for (unsigned step = 0; step < 20'000; ++step) {
    const auto line = static_cast<unsigned>(random() % memory.size());
    MemoryRequest& request =
        requests.emplace_back(read_of(line, static_cast<SectorMask>(1 + random() % kWholeLine)));
    request.note = memory[line];
    if (random() % 8 == 0) {
      request.kind = AccessKind::Write;
      ++memory[line];
    }
    const Found found =
        random() % 4 == 0 && request.is_read() ? Found::Miss : buffer.look_up(request);
    if (found == Found::Hit) {
      check(request);
    } else if (found == Found::Miss) {
      buffer.expect(request);
      request.data.fill(std::byte{memory[line]});
      below.push_back(&request);
    }
    if (below.size() > random() % 8) {
      std::swap(below.back(), below[random() % below.size()]);
      for (const MemoryRequest* waiter : buffer.fill(*below.back())) {
        check(*waiter);
      }
      below.pop_back();
    }
  }
  EXPECT_GT(served, 1000U);
}

}  // namespace
}  // namespace weft::test
