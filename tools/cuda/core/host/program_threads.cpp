#include "tools/cuda/core/host/program_threads.h"

#include <latch>

#include "tools/cuda/clocks/program_clock.h"

namespace weft::cuda {
namespace {

pid_t own_id() {
  static thread_local const pid_t thread = ::gettid();
  return thread;
}

}  // namespace

// Others have the turn meanwhile only if this thread pauses.
void ProgramThreads::lock() {
  ++arriving_;
  turns_.take({Turns::Purpose::Call});
  --arriving_;
  others_.leave_out(own_id());
}

void ProgramThreads::unlock() {
  others_.count_again(own_id());
  turns_.unlock();
}

void ProgramThreads::adopt(WorkerPool& workers) {
  const unsigned threads = workers.start();
  std::latch all_have_come(threads);
  workers.for_each(threads, [&](std::size_t /*item*/, unsigned thread) {
    if (thread != 0) {
      clocks::adopt_this_thread();
    }
    all_have_come.arrive_and_wait();  // So that no thread takes two items.
  });
}

bool ProgramThreads::has_rival(bool shares_memory, bool knows_children) const {
  return others_.may_act(knows_children) || arriving_ != 0 ||
         (shares_memory && ((!knows_children && has_children()) || has_handled_alarm()));
}

}  // namespace weft::cuda
