#include "models/base/timed_queue.h"

#include <random>

#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(TimedQueue, OrdersByTimeThenSourceThenSequence) {
  using Key = std::tuple<std::int64_t, std::uint16_t, int>;
  std::mt19937 random(2);
  TimedQueue<Cycles, Key> queue;
  std::set<Key> expected;
  for (int i = 0; i < 5000; ++i) {
    if (random() % 3 != 0 || expected.empty()) {
      const Key key{i / 8 + static_cast<int>(random() % 20) + (i % 50 == 0 ? 100'000 : 0),
                    random() % 4, i};
      queue.push(Cycles{std::get<0>(key)}, SourceId{std::get<1>(key)}, key);
      expected.insert(key);
    } else {
      ASSERT_EQ(queue.next_arrival().count(), std::get<0>(*expected.begin()));
      ASSERT_EQ(queue.pop(), expected.extract(expected.begin()).value());
    }
  }
  for (const Key& key : expected) {
    ASSERT_EQ(queue.pop(), key);
  }
  EXPECT_EQ(queue.next_arrival(), Cycles::never());
}

TEST(TimedQueue, SortsBatchesOfAnySizeHoweverFarApartTheirTimesAndSourcesLie) {
  std::mt19937 random(3);
  for (int size = 1; size < 200; ++size) {
    const unsigned times = std::array{3U, 200U, 1U << 30}[random() % 3];
    const unsigned sources = std::array{2U, 150U, 1U << 16}[random() % 3];
    TimedQueue<Cycles, int> queue;
    std::set<std::tuple<Cycles, SourceId, int>> expected;
    for (int message = 0; message < size; ++message) {
      const Cycles arrival{static_cast<int>(random() % times)};
      const auto source = static_cast<SourceId>(random() % sources);
      queue.push(arrival, source, message);
      expected.emplace(arrival, source, message);
    }
    for (const auto& [arrival, source, message] : expected) {
      ASSERT_EQ(queue.pop(), message) << size;
    }
  }
}

TEST(RankSort, ItAgreesWithAStableSort) {
  std::mt19937 random(4);
  for (std::size_t size = 0; size <= kMostToRank; ++size) {
    std::vector<std::array<int, 2>> items(size);
    for (int place = 0; auto& item : items) {
      item = {static_cast<int>(random() % 40) - 20, -place++};
    }
    auto expected = items;
    std::ranges::stable_sort(expected, {}, [](const auto& item) { return item[0]; });
    sort_by_rank(std::span{items},
                 [](const auto& item) { return static_cast<std::uint64_t>(item[0]); });
    ASSERT_EQ(items, expected);
  }
}

}  // namespace
}  // namespace weft::test
