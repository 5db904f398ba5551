#include "sim/os/worker_pool.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <ctime>
#include <fstream>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace weft {
namespace {

// So few cost little even on one core, and let it test them.
constexpr unsigned kThreadsOnAnyComputer = 4;

std::int64_t thread_cpu_nanoseconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

thread_local unsigned number_in_pool = 0;

unsigned cores_in_quota() {
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  std::uint64_t quota = 0;
  std::uint64_t period = 0;
  return limit >> quota >> period
             ? static_cast<unsigned>(std::max<std::uint64_t>(quota / period, 1))
             : ~0U;
}

}  // namespace

unsigned usable_cores() {
  cpu_set_t cores;
  return std::min(cores_in_quota(), ::sched_getaffinity(0, sizeof(cores), &cores) == 0
                                        ? static_cast<unsigned>(CPU_COUNT(&cores))
                                        : std::thread::hardware_concurrency());
}

namespace crew {

/// Lets threads wait for a condition on atomics. Waking costs nothing unless one has gone to sleep.
class Doorbell {
 public:
  template <class Condition>
  void wait(std::chrono::microseconds spin, Condition holds) {
    const auto give_up = std::chrono::steady_clock::now() + spin;
    while (!holds()) {
      if (std::chrono::steady_clock::now() >= give_up) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        rung_.wait(lock, holds);
        --sleepers_;
        return;
      }
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
  }

  void ring() {
    if (sleepers_ != 0) {
      // Whoever has found the condition false is asleep once the mutex is free.
      mutex_.lock();
      mutex_.unlock();
      rung_.notify_all();
    }
  }

 private:
  std::atomic<unsigned> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable rung_;
};

/// The places in one thread's row of items that nobody has taken yet.
class alignas(kThreadSpacing) UntakenItems {
 public:
  void reset(std::size_t count) { range_ = std::uint64_t{count} << 32; }

  /// Its thread takes from the front, and the others from the back.
  std::optional<std::size_t> take(bool from_front) {
    for (std::uint64_t range = range_;;) {
      const auto first = static_cast<std::uint32_t>(range);
      const auto end = static_cast<std::uint32_t>(range >> 32);
      if (first == end) {
        return std::nullopt;
      }
      if (range_.compare_exchange_weak(range, from_front ? range + 1 : range - (1ULL << 32))) {
        return from_front ? first : end - 1;
      }
    }
  }

 private:
  std::atomic<std::uint64_t> range_ = 0;
};

class FirstFailure {
 public:
  void run(const WorkerPool::Task& task, std::size_t item, unsigned thread) {
    try {
      task(item, thread);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_ || item < item_) {
        failure_ = std::current_exception();
        item_ = item;
      }
    }
  }

  void rethrow() {
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }

 private:
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::size_t item_ = 0;
};

}  // namespace crew

class WorkerPool::Crew {
 public:
  // Spinning is for the gap between two batches. Without a core each, it only holds others up.
  explicit Crew(unsigned threads) : spin_(threads <= usable_cores() ? 60 : 0), rows_(threads) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  ~Crew() {
    stops_ = true;
    ++batches_;
    batch_begun_.ring();
    for (std::thread& worker : workers_) {
      worker.join();
    }
  }

  unsigned start() {
    while (may_start_more_ && workers_.size() + 1 < rows_.size()) {
      add_worker();
    }
    return static_cast<unsigned>(workers_.size() + 1);
  }

  void run(std::size_t count, const Task& task) {
    start();
    std::int64_t clock = thread_cpu_nanoseconds();
    task_ = &task;
    unfinished_ = count;
    for (std::size_t thread = 0; thread < rows_.size(); ++thread) {
      rows_[thread].reset((count + rows_.size() - 1 - thread) / rows_.size());
    }
    ++batches_;
    batch_begun_.ring();
    work(0);
    charge(working_, clock);
    if (unfinished_ != 0) {
      batch_ended_.wait(spin_, [this] { return unfinished_ == 0; });
      charge(waiting_, clock);
    }
    failure_.rethrow();
  }

  [[nodiscard]] Usage usage() const {
    return {static_cast<unsigned>(rows_.size()), batches_, static_cast<double>(working_) * 1e-9,
            static_cast<double>(waiting_) * 1e-9};
  }

 private:
  static void charge(std::atomic<std::int64_t>& account, std::int64_t& since) {
    const std::int64_t now = thread_cpu_nanoseconds();
    account += now - std::exchange(since, now);
  }

  void add_worker() {
    // Signals are for the program's own threads, unless they are about this one's instructions.
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
      sigdelset(&blocked, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const auto thread = static_cast<unsigned>(workers_.size() + 1);
    try {
      workers_.emplace_back([this, thread] { serve(thread); });
    } catch (const std::system_error&) {
      may_start_more_ = false;  // The others take the items of those that are missing.
    }
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void serve(unsigned thread) {
    std::fesetenv(FE_DFL_ENV);
    number_in_pool = thread;
    std::int64_t clock = thread_cpu_nanoseconds();
    for (std::uint64_t seen = 0;;) {
      batch_begun_.wait(spin_, [&] { return batches_ != seen; });
      seen = batches_;
      if (stops_) {
        return;
      }
      charge(waiting_, clock);
      work(thread);
      charge(working_, clock);
    }
  }

  // A latecomer may find the next batch's items here. `task_` is set before they appear, and stays
  // until they have all been counted off.
  void work(unsigned thread) {
    std::size_t done = 0;
    for (std::size_t offset = 0; offset < rows_.size(); ++offset) {
      const std::size_t owner = (thread + offset) % rows_.size();
      while (const auto place = rows_[owner].take(offset == 0)) {
        failure_.run(*task_, *place * rows_.size() + owner, thread);
        ++done;
      }
    }
    if (done != 0 && (unfinished_ -= done) == 0) {
      batch_ended_.ring();
    }
  }

  std::chrono::microseconds spin_;
  std::vector<crew::UntakenItems> rows_;
  std::vector<std::thread> workers_;
  bool may_start_more_ = true;
  const Task* task_ = nullptr;
  crew::FirstFailure failure_;
  alignas(kThreadSpacing) std::atomic<std::uint64_t> batches_ = 0;
  std::atomic<bool> stops_ = false;
  crew::Doorbell batch_begun_;
  alignas(kThreadSpacing) std::atomic<std::size_t> unfinished_ = 0;
  crew::Doorbell batch_ended_;
  alignas(kThreadSpacing) std::atomic<std::int64_t> working_ = 0;
  std::atomic<std::int64_t> waiting_ = 0;
};

WorkerPool::WorkerPool(unsigned threads)
    : threads_(std::min(threads, std::max(usable_cores(), kThreadsOnAnyComputer))),
      crew_(threads_ > 1 ? std::make_unique<Crew>(threads_) : nullptr) {}

WorkerPool::~WorkerPool() = default;

unsigned WorkerPool::this_thread() { return number_in_pool; }

unsigned WorkerPool::start() { return crew_ ? crew_->start() : 1; }

void WorkerPool::for_each(std::size_t count, const Task& task) {
  if (crew_ && count > 1) {
    crew_->run(count, task);
    return;
  }
  crew::FirstFailure failure;
  for (std::size_t item = 0; item < count; ++item) {
    failure.run(task, item, 0);
  }
  failure.rethrow();
}

WorkerPool::Usage WorkerPool::usage() const { return crew_ ? crew_->usage() : Usage{}; }

}  // namespace weft
