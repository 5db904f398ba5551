#include "tools/cuda/core/base/other_threads.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "tools/cuda/clocks/program_clock.h"

namespace weft::cuda {
namespace {

const char* const kThreadsFolder = "/proc/self/task/";

bool waits_without_limit(pid_t thread, bool counts_children) {
  // The number of the system call that it is blocked in, and its arguments; or "running".
  std::ifstream state(kThreadsFolder + std::to_string(thread) + "/syscall");
  int call = 0;
  std::array<std::uint64_t, 4> arguments{};
  if (!(state >> call)) {
    return false;
  }
  for (std::uint64_t& argument : arguments) {
    state >> std::hex >> argument;
  }
  switch (call) {
    case -1: return arguments[0] == 0;  // Without a stack, it has exited.
    case SYS_futex: return arguments[3] == 0;
    case SYS_rt_sigtimedwait: return arguments[2] == 0;
#ifdef SYS_pause
    case SYS_pause:
#endif
    case SYS_rt_sigsuspend: return true;
    case SYS_wait4:
    case SYS_waitid: return counts_children;
    default: return false;
  }
}

bool is_simulators(pid_t thread) {
  std::string name;
  std::getline(std::ifstream(kThreadsFolder + std::to_string(thread) + "/comm"), name);
  return name == clocks::kAdoptedThreadName;
}

bool is_running(pid_t thread) {
  std::string state;
  std::ifstream(kThreadsFolder + std::to_string(thread) + "/syscall") >> state;
  return state == "running";
}

}  // namespace

std::int64_t cpu_time_of(pid_t thread) {
  // Linux's name for a thread's clock, which the C library only works out from a pthread_t.
  const clockid_t clock = ~thread * 8 + 6;
  timespec time{};
  ::clock_gettime(clock, &time);
  return time.tv_sec * std::nano::den + time.tv_nsec;
}

bool OtherThreads::may_act(bool are_accounted_for) const {
  // The threads are looked at one by one, so one could wake another unseen, but not without
  // running.
  const auto before = cpu_times();
  return !before.empty() && (!std::ranges::all_of(before, [&](auto& one) {
    return waits_without_limit(one.first, are_accounted_for);
  }) || cpu_times() != before);
}

std::map<pid_t, std::int64_t> OtherThreads::running() const {
  auto times = cpu_times();
  std::erase_if(times, [](const auto& one) { return !is_running(one.first); });
  return times;
}

std::map<pid_t, std::int64_t> OtherThreads::cpu_times() const {
  std::map<pid_t, std::int64_t> times;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(kThreadsFolder, unreadable)) {
    if (const pid_t thread = std::stoi(entry.path().filename());
        thread != ::gettid() && !left_out_.contains(thread) && !is_simulators(thread)) {
      times.emplace(thread, cpu_time_of(thread));
    }
  }
  return times;
}

bool has_children() {
  siginfo_t ended{};
  // One that has ended and was not collected would hide the others.
  return ::waitid(P_ALL, 0, &ended, WSTOPPED | WNOHANG | WNOWAIT) == 0;
}

bool has_handled_alarm() {
  itimerval alarm{};
  struct sigaction action {};
  ::getitimer(ITIMER_REAL, &alarm);
  ::sigaction(SIGALRM, nullptr, &action);
  return timerisset(&alarm.it_value) && action.sa_handler != SIG_DFL &&
         action.sa_handler != SIG_IGN;
}

}  // namespace weft::cuda
