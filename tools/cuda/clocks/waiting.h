#pragma once

#include <cerrno>

#include "tools/cuda/clocks/process_clocks.h"

namespace weft::cuda::clocks {

/// Makes a wait for another thread known for as long as it lasts, even if its thread is cancelled.
class Waiting {
 public:
  explicit Waiting(Duration end = Duration::max()) {
    if (listener_ != nullptr) {
      const RealClocks real;
      listener_->on_wait(end);
    }
  }
  ~Waiting() {
    // A signal handler may have forked.
    if (listener_ != nullptr && clocks_ == process_clocks()) {
      const RealClocks real;
      const int error = errno;
      listener_->on_wait_over();
      errno = error;
    }
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

 private:
  ProcessClocks* const clocks_ = callers_clocks();
  SleepListener* const listener_ = clocks_ != nullptr ? clocks_->listener.load() : nullptr;
};

/// A count that changes when this process notifies the condition variable, and seldom otherwise.
unsigned notices_of(const void* condition);

}  // namespace weft::cuda::clocks
