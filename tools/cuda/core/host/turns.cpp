#include "tools/cuda/core/host/turns.h"

namespace weft::cuda {

void Turns::lock() {
  ++callers_;
  std::unique_lock lock(mutex_);
  wait_for_turn(lock);
  --callers_;
}

void Turns::unlock() {
  const std::scoped_lock lock(mutex_);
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

}  // namespace weft::cuda
