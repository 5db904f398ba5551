#include "sim/os/worker_pool.h"

#include <atomic>
#include <random>
#include <thread>

#include "sim/memory/sparse_store.h"
#include "tests/support/helpers.h"

namespace weft::test {
namespace {

TEST(PoolThreads, EachItemRunsOnceAndNoThreadRunsTwoAtATime) {
  std::mt19937 random(1);
  for (const unsigned threads : {1U, 2U, 9U}) {
    WorkerPool pool(threads);
    std::vector<std::atomic<bool>> is_busy(threads);
    for (unsigned batch = 0; batch < 300; ++batch) {
      std::vector<unsigned> runs(random() % 40);
      pool.for_each(runs.size(), [&](std::size_t item, unsigned thread) {
        EXPECT_FALSE(is_busy.at(thread).exchange(true));
        ++runs.at(item);
        is_busy[thread] = false;
      });
      ASSERT_THAT(runs, testing::Each(1));
    }
  }
}

TEST(PoolThreads, ThereAreNotManyMoreThanCores) {
  EXPECT_LE(WorkerPool(kMaxThreads).threads(), std::max(4U, std::thread::hardware_concurrency()));
}

TEST(PoolThreads, ItemsRunAtOnceEvenAfterTheThreadsHaveSlept) {
  WorkerPool pool(3);
  for (unsigned batch = 0; batch < 3; ++batch) {
    std::atomic<unsigned> arrived = 0;
    pool.for_each(3, [&](std::size_t, unsigned) {
      for (++arrived; arrived != 3;) {
        std::this_thread::yield();
      }
    });
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  EXPECT_EQ(pool.usage().batches, 3U);
  EXPECT_GT(pool.usage().working_seconds, 0);
}

TEST(PoolThreads, TheLowestItemsExceptionWinsAndTheRestStillRun) {
  for (const unsigned threads : {1U, 4U}) {
    WorkerPool pool(threads);
    std::atomic<unsigned> runs = 0;
    const auto task = [&](std::size_t item, unsigned) {
      ++runs;
      if (item % 10 == 7) {
        throw KernelFault(std::to_string(item));
      }
    };
    EXPECT_EQ(error_of<KernelFault>([&] { pool.for_each(100, task); }), "7");
    EXPECT_NO_THROW(pool.for_each(5, task));
    EXPECT_EQ(runs, 105U);
  }
}

TEST(PoolThreads, TheyCanShareTheNewPagesOfAStore) {
  SparseStore store;
  const auto place = [](std::size_t item) { return window_of({}) + 512_KiB * item; };
  WorkerPool(4).for_each(256, [&](std::size_t item, unsigned) {
    *store.at(place(item)) = static_cast<std::byte>(item);
  });
  for (std::size_t item = 0; item < 256; ++item) {
    ASSERT_EQ(*store.at(place(item)), static_cast<std::byte>(item));
  }
}

}  // namespace
}  // namespace weft::test
