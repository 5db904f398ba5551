#include "tools/cuda/core/host/watcher.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "tools/cuda/clocks/program_clock.h"
#include "tools/cuda/core/base/own_thread.h"

namespace weft::cuda {
namespace {

constexpr std::chrono::milliseconds kTick{10};
/// A crash may have struck with a lock held, and then there will be no last report.
constexpr unsigned kSecondsForLastReport = 5;

std::atomic<int> pending_signal = 0;
std::atomic<pid_t> watched_process = 0;

/// Never destroyed, since the watcher outlives the program's destructors.
sem_t wake_ups;

void await_next_tick() {
  const std::chrono::nanoseconds end = std::chrono::steady_clock::now().time_since_epoch() + kTick;
  const timespec deadline{end.count() / std::nano::den, end.count() % std::nano::den};
  ::sem_clockwait(&wake_ups, CLOCK_MONOTONIC, &deadline);
  while (::sem_trywait(&wake_ups) == 0) {
  }
}

void die_of(int signal) {
  static_cast<void>(std::signal(signal, SIG_DFL));
  ::kill(::getpid(), signal);
}

// The thread goes on, since it may be the one that has to give the watcher its turn.
void on_interrupt(int signal) {
  if (::getpid() != watched_process || pending_signal.exchange(signal) != 0) {
    die_of(signal);
  }
}

void on_crash(int signal) {
  pending_signal = signal;
  if (::getpid() == watched_process) {
    const clocks::RealClocks real;
    ::sleep(kSecondsForLastReport);
  }
  die_of(signal);
}

void handle_if_fatal(int signal, void (*handler)(int)) {
  struct sigaction action {};
  if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

pid_t start_watcher(std::function<bool()> tick, std::function<void()> before_death) {
  watched_process = ::getpid();
  ::sem_init(&wake_ups, 0, 0);
  const pid_t watcher =
      start_own_thread([tick = std::move(tick), before_death = std::move(before_death)] {
        while (pending_signal == 0) {
          if (!tick()) {
            await_next_tick();
          }
        }
        before_death();
        die_of(pending_signal);
        // The only thread that could take it may have it blocked, in its handler.
        sigset_t none;
        ::sigemptyset(&none);
        ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
      });

  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    handle_if_fatal(signal, on_interrupt);
  }
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) {
    handle_if_fatal(signal, on_crash);
  }
  return watcher;
}

void wake_watcher() { ::sem_post(&wake_ups); }

void await_pending_signal() {
  if (const int signal = pending_signal; signal != 0) {
    on_crash(signal);
  }
}

}  // namespace weft::cuda
