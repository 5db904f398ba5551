#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace weft {

constexpr unsigned kMaxThreads = 256;
/// Data that different threads write is kept this far apart. Hosts fetch their lines in pairs.
constexpr std::size_t kThreadSpacing = 128;

/// Says how many threads a command takes without `--threads`.
constexpr const char* kThreadsVariable = "WEFTSIM_THREADS";

/// Those of this computer that the process may run on, and for which its container has time.
unsigned usable_cores();

/// Threads of this computer that share out many short batches of work. They start at the first.
///
/// Between batches they spin briefly and then sleep. No batch waits for a thread that has not
/// joined in, so having more threads than free cores costs little.
class WorkerPool {
 public:
  /// `thread` is below `threads()`, and no two calls at one time have the same.
  using Task = std::function<void(std::size_t item, unsigned thread)>;

  /// In CPU time, over all threads.
  struct Usage {
    unsigned threads = 1;
    std::uint64_t batches = 0;
    double working_seconds = 0;
    double waiting_seconds = 0;
  };

  /// The caller of `for_each` is one of the threads, number 0.
  explicit WorkerPool(unsigned threads = 1);
  ~WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;

  [[nodiscard]] unsigned threads() const { return threads_; }
  /// The number that a task gets on the calling thread. It is 0 on all that no pool has started.
  static unsigned this_thread();

  /// Starts them now. Returns how many there are, which is fewer if this computer allows no more.
  unsigned start();

  /// Calls `task` for each item below `count`, which must fit in 32 bits, and returns when all have
  /// ended. If any throw, the others still run, and the lowest item's exception is rethrown.
  ///
  /// Item `i` is thread `i % threads()`'s, unless another has run out of its own. So an item that
  /// keeps its number finds its data in the same core's cache. One batch runs at a time.
  void for_each(std::size_t count, const Task& task);

  [[nodiscard]] Usage usage() const;

 private:
  class Crew;

  unsigned threads_;
  std::unique_ptr<Crew> crew_;
};

}  // namespace weft
