#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>

#include "sim/runtime/host_threads.h"

namespace weft::cudart {

/// The lock on the machine. Threads get it in the order in which they asked, so that one that polls
/// cannot starve the others.
class Turns final : public HostThreads {
 public:
  /// How long a thread outside CUDA may still be what a spinning kernel waits for.
  static constexpr std::chrono::seconds kPatience{10};

  /// `own_threads` are those of the process that are not the program's.
  explicit Turns(unsigned own_threads) : own_threads_(own_threads) {}

  void lock();
  void unlock();

  /// Restarts the patience.
  void note_call() { last_call_ = WallClock::now(); }
  /// Makes every thread that has given way throw this, once it has its turn again.
  void fail_waits(std::exception_ptr failure) { failure_ = std::move(failure); }

  [[nodiscard]] bool has_caller() const override { return callers_ != 0; }
  void give_way() override;
  [[nodiscard]] bool may_still_act() const override;

 private:
  using WallClock = std::chrono::steady_clock;

  void wait_for_turn(std::unique_lock<std::mutex>& lock);
  [[nodiscard]] unsigned thread_count() const;

  const unsigned own_threads_;
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  std::uint64_t next_ticket_ = 0;
  std::uint64_t serving_ = 0;
  std::atomic<unsigned> callers_ = 0;

  // These belong to whoever has the turn.
  unsigned in_calls_ = 0;
  std::exception_ptr failure_;
  WallClock::time_point last_call_ = WallClock::now();
  mutable WallClock::time_point counted_at_;
  mutable unsigned counted_threads_ = 0;
};

}  // namespace weft::cudart
