#include "tools/cuda/clocks/cpu_clocks.h"

#include <pthread.h>
#include <unistd.h>

#include <utility>

namespace weft::cuda::clocks {
namespace {

clockid_t this_threads_clock() {
  clockid_t clock = CLOCK_THREAD_CPUTIME_ID;
  ::pthread_getcpuclockid(::pthread_self(), &clock);
  return clock;
}

bool is_clock_of(pid_t process, clockid_t clock) {
  clockid_t own = 0;
  return ::clock_getcpuclockid(process, &own) == 0 && own == clock;
}

/// The way out of a call and into the next is the simulator's too. It is short, but after long work
/// the processor's caches hold nothing of it: it took 0.3 us after a call of some microseconds, and
/// 8 to 17 us after one of milliseconds. That would dwarf a simulated launch. The code
/// between the next few dozen calls is as cold, so the grace fades slowly.
Duration grace_after(Duration work) {
  using namespace std::chrono_literals;
  static thread_local Duration last{};
  return last = std::clamp<Duration>(500ns + work / 50, last - last / 32, 20us);
}

}  // namespace

void CpuClocks::hide_this_thread() {
  // A thread has the number of an earlier one, after Linux has been through them all.
  static thread_local bool is_known = false;
  const clockid_t thread = this_threads_clock();
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_known, true)) {
    accounts_[thread] = {};
  }
  end_grace(accounts_[thread], hidden_since_[thread] = real_time(thread));
}

Duration CpuClocks::show_this_thread(Duration spun) {
  const clockid_t thread = this_threads_clock();
  const std::scoped_lock lock(mutex_);
  Account& account = accounts_[thread];
  const Duration since = hidden_since_[thread];
  hidden_since_.erase(thread);
  account.shown_since = real_time(thread);
  account.grace = grace_after(account.shown_since - since);
  correct(account, spun - (account.shown_since - since));
  return account.grace;
}

void CpuClocks::hide_children(CpuUse use) {
  const std::scoped_lock lock(mutex_);
  hidden_children_.user += use.user;
  hidden_children_.system += use.system;
}

std::optional<Duration> CpuClocks::read(clockid_t clock) {
  const RealClocks for_signal_handlers;
  const std::scoped_lock lock(mutex_);
  if (clock == CLOCK_THREAD_CPUTIME_ID) {
    return of_thread(this_threads_clock());
  }
  if (accounts_.contains(clock)) {
    return of_thread(clock);
  }
  if (clock == CLOCK_PROCESS_CPUTIME_ID || is_clock_of(0, clock) ||
      is_clock_of(::getpid(), clock)) {
    return of_process();
  }
  return std::nullopt;
}

CpuUse CpuClocks::use_of(int who) {
  const RealClocks for_signal_handlers;
  const std::scoped_lock lock(mutex_);
  if (who == RUSAGE_CHILDREN) {
    const CpuUse all = real_use(who);
    return {all.user - hidden_children_.user, all.system - hidden_children_.system};
  }
  return who == RUSAGE_THREAD ? CpuUse{of_thread(this_threads_clock())}
                              : CpuUse{of_process() - early_system_time_, early_system_time_};
}

void CpuClocks::correct(Account& account, Duration change) {
  account.correction += change;
  total_correction_ += change;
}

void CpuClocks::end_grace(Account& account, Duration real) {
  correct(account, -std::clamp(real - account.shown_since, {}, std::exchange(account.grace, {})));
}

Duration CpuClocks::of_process() {
  of_thread(this_threads_clock());  // To end its grace.
  // Reading a running thread's clock also brings the process's up to date, so these come first.
  Duration hidden{};
  for (const auto& [thread, since] : hidden_since_) {
    hidden += real_time(thread) - since;
  }
  latest_ = std::max(latest_, real_time(CLOCK_PROCESS_CPUTIME_ID) - hidden + total_correction_);
  return latest_;
}

Duration CpuClocks::of_thread(clockid_t thread) {
  const auto hidden = hidden_since_.find(thread);
  const Duration real = hidden != hidden_since_.end() ? hidden->second : real_time(thread);
  const auto account = accounts_.find(thread);
  if (account == accounts_.end()) {
    return real;
  }
  end_grace(account->second, real);
  return real + account->second.correction;
}

}  // namespace weft::cuda::clocks
