#include "tools/cuda/core/host/host_waits.h"

#include <algorithm>
#include <utility>

namespace weft::cuda {

bool HostWaits::begin(const ThreadState& thread, clocks::Duration end) {
  const Wait wait{end, thread.number.has_value()};
  // That is how the threads of any pool wait.
  if (!wait.has_used_gpu && end == clocks::Duration::max()) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  waits_.insert_or_assign(&thread, wait);
  has_new_ = true;
  has_given_up_ = false;
  hold_or_release();
  return wait.has_used_gpu && may_be_for_gpus(wait);
}

void HostWaits::end(const ThreadState& thread) {
  const std::scoped_lock lock(mutex_);
  waits_.erase(&thread);
  hold_or_release();
}

bool HostWaits::has_any() {
  const std::scoped_lock lock(mutex_);
  return !waits_.empty();
}

bool HostWaits::has_new() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(has_new_, false);
}

void HostWaits::note(Pending pending) {
  const std::scoped_lock lock(mutex_);
  pending_ = pending;
  hold_or_release();
}

void HostWaits::give_up() {
  const std::scoped_lock lock(mutex_);
  has_given_up_ = true;
  hold_or_release();
}

bool HostWaits::needs_gpus(bool is_silent) {
  // A signal handler may have jumped out of the wait, or its mutex may be taken for long.
  constexpr std::chrono::milliseconds kLongestWaking{100};
  const auto real = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(waits_, [&](const auto& entry) {
    return real - entry.second.due_since.value_or(real) > kLongestWaking;
  });
  hold_or_release();
  bool is_needed = false;
  bool is_one_due = false;
  for (auto& [thread, wait] : waits_) {
    if (may_be_for_gpus(wait) && wait.end <= clocks::now()) {
      wait.due_since = wait.due_since.value_or(real);
      is_one_due = true;
    }
    is_needed |= may_be_for_gpus(wait) && (wait.has_used_gpu || is_silent);
  }
  return is_needed && !is_one_due;
}

// Only a callback can end a wait. But a thread that drives the GPUs may also use one as a pause.
bool HostWaits::may_be_for_gpus(const Wait& wait) const {
  const bool may_be_a_pause = wait.has_used_gpu && wait.end != clocks::Duration::max();
  return !has_given_up_ && pending_ >= (may_be_a_pause ? Pending::Work : Pending::Callbacks);
}

void HostWaits::hold_or_release() {
  if (std::ranges::none_of(waits_, [&](auto& entry) { return may_be_for_gpus(entry.second); })) {
    held_clock_.reset();
  } else if (!held_clock_) {
    held_clock_.emplace();
  }
}

}  // namespace weft::cuda
