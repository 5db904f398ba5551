#include "tools/cudart/core/turns.h"

#include <filesystem>

namespace weft::cudart {

void Turns::lock() {
  ++callers_;
  std::unique_lock lock(mutex_);
  wait_for_turn(lock);
  --callers_;
  ++in_calls_;
}

void Turns::unlock() {
  const std::scoped_lock lock(mutex_);
  --in_calls_;
  ++serving_;
  turn_changed_.notify_all();
}

void Turns::give_way() {
  std::unique_lock lock(mutex_);
  ++serving_;
  turn_changed_.notify_all();
  wait_for_turn(lock);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Turns::wait_for_turn(std::unique_lock<std::mutex>& lock) {
  const std::uint64_t ticket = next_ticket_++;
  turn_changed_.wait(lock, [&] { return serving_ == ticket; });
}

bool Turns::may_still_act() const {
  return WallClock::now() - last_call_ < kPatience && thread_count() > own_threads_ + in_calls_;
}

unsigned Turns::thread_count() const {
  constexpr std::chrono::milliseconds kFreshFor{10};
  // Only a count from before the last call can lack a thread that matters.
  if (const auto now = WallClock::now();
      counted_at_ < last_call_ || now - counted_at_ > kFreshFor) {
    std::error_code unreadable;
    counted_threads_ = static_cast<unsigned>(
        std::distance(std::filesystem::directory_iterator("/proc/self/task", unreadable), {}));
    counted_at_ = now;
  }
  return counted_threads_;
}

}  // namespace weft::cudart
