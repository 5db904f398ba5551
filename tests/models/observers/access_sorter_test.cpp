#include "models/observers/access_sorter.h"

#include <random>

#include "tests/support/test_machine.h"

namespace weft::test {
namespace {

TEST(AccessSorter, HandsOnEachLineInOrderOnceItsTimeIsSettled) {
  constexpr std::size_t kAccesses = 2000;
  constexpr unsigned kUsedLines = 7;
  std::mt19937 random(1);
  std::vector<AccessEvent> events(kAccesses);
  for (AccessEvent& event : events) {
    event.line = line_address(random() % kUsedLines);
    event.time = Time{static_cast<std::int64_t>(random() % 100)};
  }
  WorkerPool workers(3);
  AccessSorter sorter(workers);
  workers.for_each(kAccesses, [&](std::size_t item, unsigned) { sorter.add(events[item]); });

  std::array<std::vector<Time>, kUsedLines> seen;
  std::array<std::vector<Time>, kUsedLines> expected;
  for (const AccessEvent& event : events) {
    expected.at(line_number(event.line)).push_back(event.time);
  }
  for (const Time settled : {Time{40}, Time{40}, Time::never()}) {
    sorter.hand_on(settled, [&](unsigned, const auto& access, AccessSorter::Later later) {
      const std::size_t line = line_number(access.event.line);
      seen.at(line).push_back(access.event.time);
      EXPECT_LT(access.event.time, settled);
      EXPECT_EQ(seen.at(line).size() + later.size(), expected.at(line).size());
    });
  }
  std::ranges::for_each(expected, std::ranges::sort);
  EXPECT_EQ(seen, expected);
}

}  // namespace
}  // namespace weft::test
