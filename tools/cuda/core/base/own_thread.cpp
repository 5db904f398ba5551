#include "tools/cuda/core/base/own_thread.h"

#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "tools/cuda/clocks/program_clock.h"

namespace weft::cuda {

pid_t start_own_thread(std::function<void()> work) {
  sigset_t all;
  sigset_t earlier;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &earlier);
  std::promise<pid_t> started;
  std::future<pid_t> id = started.get_future();
  std::thread([work = std::move(work), started = std::move(started)]() mutable {
    clocks::adopt_this_thread();
    started.set_value(::gettid());
    work();
  }).detach();
  ::pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  return id.get();
}

}  // namespace weft::cuda
