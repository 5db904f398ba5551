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

}  // namespace
}  // namespace weft::test
