#include "tools/cuda/core/host/spin_detector.h"

#include <unistd.h>

namespace weft::cuda {

void SpinDetector::begin() {
  const std::scoped_lock lock(mutex_);
  if (state_ == State::Off) {
    watcher_ = ::gettid();
    asked_at_.reset();
    change_to(State::Working);
    clocks::tell_of_next_reading();
  }
}

void SpinDetector::note_step() {
  const std::scoped_lock lock(mutex_);
  if (state_ == State::Working && came_too_early()) {
    change_to(State::Settled);
  }
}

void SpinDetector::note_end(clocks::Duration time, const OtherThreads& threads) {
  auto running = threads.running();
  const std::scoped_lock lock(mutex_);
  if (state_ == State::Working) {
    end_ = time;
    shown_at_end_ = clocks::now();
    running_at_end_ = std::move(running);
    change_to(came_too_early() ? State::Settled : State::Ended);
  }
}

void SpinDetector::reset() {
  const std::scoped_lock lock(mutex_);
  change_to(State::Off);
}

void SpinDetector::settle() {
  // Enough to print a line.
  constexpr clocks::Duration kLatest = std::chrono::microseconds{300};
  // The watcher may need a lock that this thread holds, if it is in a signal handler.
  constexpr std::chrono::seconds kPatience{1};
  std::unique_lock lock(mutex_);
  bool was_spinning = false;
  if (state_ == State::Working) {
    asked_at_ = asked_at_.value_or(cpu_time_of(watcher_));
    changed_.wait_for(lock, kPatience, [&] { return state_ != State::Working; });
    was_spinning = state_ == State::Ended;
  } else if (state_ == State::Ended) {
    const auto then = running_at_end_.find(::gettid());
    was_spinning =
        then != running_at_end_.end() && cpu_time_of(then->first) - then->second < kLatest.count();
  }
  if (was_spinning) {
    // A short gap was a wait for a core. In a long one the thread was blocked, which must show.
    constexpr std::chrono::milliseconds kLongestWaitForCore{20};
    const clocks::Duration gap = clocks::now() - shown_at_end_;
    clocks::take_back_to(gap > kLongestWaitForCore ? end_ + gap : end_);
  }
  if (state_ != State::Off) {
    change_to(State::Settled);
  }
}

bool SpinDetector::came_too_early() const {
  // The host sees a write a little before the kernel or the copy that made it has ended.
  constexpr clocks::Duration kEarliest = std::chrono::milliseconds{1};
  return asked_at_ && cpu_time_of(watcher_) - *asked_at_ > kEarliest.count();
}

void SpinDetector::change_to(State state) {
  state_ = state;
  changed_.notify_all();
}

}  // namespace weft::cuda
