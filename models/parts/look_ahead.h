#pragma once

#include "models/parts/memory_part.h"

namespace weft {

using RequestQueue = TimedQueue<Cycles, MemoryRequest*>;

/// Shows a queue's requests in batches, before they are taken. The host then waits once for the
/// memory that they need, and not once for each.
template <std::size_t Most>
class LookAhead {
 public:
  /// Calls `show` with those that arrive before `end`, unless it has shown the next already.
  template <class Show>
  void before_taking(RequestQueue& queue, Cycles end, Show show) {
    if (shown_ == 0 || end != end_) {
      std::array<const MemoryRequest*, Most> coming;
      shown_ = 0;
      end_ = end;
      for (const auto& entry : queue.upcoming()) {
        if (entry.arrival >= end || shown_ == coming.size()) {
          break;
        }
        prefetch_line(coming[shown_++] = entry.message);
      }
      if (shown_ > 1) {
        show(std::span<const MemoryRequest* const>{coming.data(), shown_});
      }
    }
    shown_ -= shown_ != 0 ? 1 : 0;
  }

 private:
  std::size_t shown_ = 0;
  Cycles end_;
};

}  // namespace weft
