#pragma once

#include "sim/os/worker_pool.h"
#include "tools/cuda/core/base/other_threads.h"
#include "tools/cuda/core/machine/turns.h"

namespace weft::cuda {

/// The threads of this process's program. Apart from taking turns, all of it belongs to whoever has
/// the turn.
class ProgramThreads {
 public:
  /// Takes a turn for one of them.
  void lock();
  void unlock();
  /// For the simulator's own threads.
  Turns& turns() { return turns_; }
  OtherThreads& others() { return others_; }

  /// Starts the pool's threads, and marks them as the simulator's.
  static void adopt(WorkerPool& workers);
  /// Whether anything could make a call, or with `shares_memory` write to the host's memory, while
  /// this thread is in one. If `knows_children`, those do not count.
  [[nodiscard]] bool has_rival(bool shares_memory, bool knows_children = false) const;

 private:
  Turns turns_;
  std::atomic<unsigned> arriving_ = 0;  ///< Those in `lock`.
  OtherThreads others_;
};

}  // namespace weft::cuda
