#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>

namespace weft::cuda {

/// The lock on the machine. Threads get it in the order in which they asked, so that one that polls
/// cannot starve the others.
class Turns {
 public:
  void lock();
  void unlock();

  /// Whether a thread is waiting in `lock`.
  [[nodiscard]] bool has_caller() const { return callers_ != 0; }
  /// Returns after each of the other threads that want one has had a turn.
  void give_way();
  /// Makes every thread that has given way throw this, once it has its turn again.
  void fail_waits(std::exception_ptr failure) { failure_ = std::move(failure); }

 private:
  void wait_for_turn(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
  std::atomic<unsigned> callers_ = 0;
  std::exception_ptr failure_;  ///< It belongs to whoever has the turn.
};

}  // namespace weft::cuda
