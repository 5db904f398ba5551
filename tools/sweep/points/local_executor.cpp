// A thread for each job, which does nothing but look after one process at a time.
#include <atomic>
#include <condition_variable>
#include <thread>

#include "sim/os/worker_pool.h"
#include "tools/sweep/points/executor.h"
#include "tools/sweep/points/point_runner.h"

namespace weft::sweep {
namespace {

class LocalPool {
 public:
  LocalPool(const std::vector<PendingPoint>& points, unsigned jobs)
      : points_(points), jobs_(static_cast<unsigned>(std::min<std::size_t>(jobs, points.size()))) {
    while (threads_.size() < jobs_) {
      threads_.emplace_back([this] { work(); });
    }
  }

  ~LocalPool() { is_stopping_ = true; }
  LocalPool(const LocalPool&) = delete;
  LocalPool& operator=(const LocalPool&) = delete;

  /// The points that have ended since the last call. Throws what a thread has met.
  std::vector<std::size_t> take_ended() {
    std::unique_lock lock(mutex_);
    news_.wait_for(lock, std::chrono::milliseconds{100}, [&] { return !ended_.empty() || error_; });
    if (ended_.empty() && error_) {
      std::rethrow_exception(error_);
    }
    return std::exchange(ended_, {});
  }

 private:
  void work() {
    try {
      for (std::size_t index = next_++; index < points_.size() && !is_stopping_; index = next_++) {
        points_[index].folder.write_job(*points_[index].job);
        run_point(points_[index].folder, usable_cores() / jobs_,
                  [this] { return is_stopping_.load(); });
        const std::lock_guard lock(mutex_);
        ended_.push_back(index);
        news_.notify_one();
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      error_ = std::current_exception();
      news_.notify_one();
    }
  }

  const std::vector<PendingPoint>& points_;
  unsigned jobs_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  std::condition_variable news_;
  std::vector<std::size_t> ended_;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

}  // namespace

void run_locally(const std::vector<PendingPoint>& points, unsigned jobs, const Observer& observer) {
  LocalPool pool(points, jobs);
  for (std::size_t left = points.size(); left != 0;) {
    observer.on_wait();
    for (const std::size_t index : pool.take_ended()) {
      observer.on_end(index, points[index].folder.outcome().value_or(
                                 PointOutcome{PointStatus::Lost, "its files were removed"}));
      --left;
    }
  }
}

}  // namespace weft::sweep
