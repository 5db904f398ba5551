#include "tools/cuda/core/machine/run_processes.h"

#include <algorithm>
#include <deque>

#include "tools/cuda/core/base/other_threads.h"

namespace weft::cuda {
namespace {

clocks::SharedTime& shared_time() {
  clocks::SharedTime* const shared = clocks::SharedTime::of_run();
  if (shared == nullptr) {
    throw InputError("the run is over, or its folder is gone");
  }
  return *shared;
}

}  // namespace

RunProcesses::RunProcesses(pid_t program, std::function<Time()> now, Reporter& reporter)
    : program_(program),
      now_(std::move(now)),
      reporter_(reporter),
      shared_(shared_time()),
      tree_(program) {}

void RunProcesses::join(pid_t process, HostProcess& host) {
  users_.insert_or_assign(process, User{&host});
  tree_.add(process);
}

// The process may have become another program since, which has joined.
void RunProcesses::leave(pid_t process, const HostProcess& host) {
  if (const auto user = users_.find(process); user != users_.end() && user->second.host == &host) {
    users_.erase(user);
    shared_.hold(process, false);
  }
}

void RunProcesses::expect_waking(pid_t process, Time time, clocks::Duration left) {
  if (const auto user = users_.find(process); user != users_.end() && !is_alone()) {
    user->second.waking = {time, shared_.running() + shared_.simulated() + left};
  }
}

bool RunProcesses::has_sleeper() const {
  return std::ranges::any_of(users_,
                             [](const auto& user) { return user.second.waking.has_value(); });
}

bool RunProcesses::may_act(bool shares_memory) {
  bool has_strangers = false;
  if (!is_alone()) {
    tree_.grow();
    std::set<pid_t> parents;
    for (const auto& [process, parent] : tree_.members()) {
      if (threads_of(process, "")) {
        parents.insert(parent);
      }
    }
    // A parent that uses no GPU, such as a shell, is taken to be waiting for its children.
    has_strangers = std::ranges::any_of(tree_.members(), [&](const auto& member) {
      return !users_.contains(member.first) && !parents.contains(member.first) &&
             threads_of(member.first, "");
    });
  }
  return (has_strangers && shares_memory) || std::ranges::any_of(users_, [&](auto& user) {
           return user.second.host->may_act(!has_strangers);
         });
}

bool RunProcesses::is_alone() const {
  return program_ == ::getpid() && users_.size() <= 1 && !has_children();
}

bool RunProcesses::has_settled(const std::set<pid_t>& in_calls, bool is_first_look) {
  // A barrier among 64 ranks has six steps.
  constexpr unsigned kVainRounds = 6;
  if (is_alone()) {
    return true;
  }
  shared_.note_company();
  if (const unsigned finds = shared_.finds();
      std::exchange(finds_, finds) != finds || is_first_look) {
    round_ = {};
  }
  // If all pollers nap again, the next round needs no look at the threads, which costs far more.
  const bool was_in_vain = round_.number != 0 && round_.number < kVainRounds &&
                           shared_.naps() - round_.naps_before >= round_.pollers;
  if (!was_in_vain && (!are_at_rest(in_calls) || tree_.grow())) {
    return false;
  }
  if (round_.number == kVainRounds) {
    return true;
  }
  round_ = {round_.number + 1, shared_.naps(), shared_.wake_pollers()};
  round_.number = round_.pollers != 0 ? round_.number : 0;
  return round_.pollers == 0 && !was_in_vain;
}

bool RunProcesses::are_at_rest(const std::set<pid_t>& in_calls) {
  // Threads that keep waking for a moment, to look at a clock, must not hold the others up for
  // ever.
  constexpr unsigned kLooksThatProve = 4;
  std::deque<pid_t> awake;
  bool is_any_due = false;
  for (const auto& [process, parent] : tree_.members()) {
    if (in_calls.contains(process)) {
      continue;
    }
    const auto user = users_.find(process);
    if (user != users_.end() && user->second.waking) {
      is_any_due |= is_late_in_waking(user->second);
    } else if (!seen_[process].is_passed_over) {
      // One that has just run is the likeliest to end the search.
      has_run(process) ? awake.push_front(process) : awake.push_back(process);
    }
  }
  const auto has_sent_call = [&](const auto& user) {
    return !in_calls.contains(user.first) && user.second.host->has_sent_call();
  };
  if (is_any_due || !std::ranges::all_of(awake, std::bind_front(&RunProcesses::is_blocked, this)) ||
      std::ranges::any_of(users_, has_sent_call)) {
    round_.quiet_looks = 0;
    return false;
  }
  // One that has run meanwhile may have woken another that was looked at earlier.
  return ++round_.quiet_looks >= kLooksThatProve ||
         std::ranges::none_of(awake, std::bind_front(&RunProcesses::has_run, this));
}

bool RunProcesses::has_run(pid_t process) {
  // This process's time would include the simulator's.
  const std::uint64_t progress =
      process == ::getpid()
          ? threads_of(process, clocks::kAdoptedThreadName).value_or(ThreadsState{}).switches
          : static_cast<std::uint64_t>(cpu_time_of_process(process).count());
  return std::exchange(seen_[process].progress, progress) != progress;
}

bool RunProcesses::is_blocked(pid_t process) {
  // In any other process, the program may be waiting for one of weftsim's own threads.
  const auto threads = threads_of(process, process == ::getpid() ? clocks::kAdoptedThreadName : "");
  if (!threads) {
    tree_.remove(process);
    seen_.erase(process);
    return false;
  }
  Seen& seen = seen_[process];
  if (!threads->is_running) {
    seen.running_since.reset();
    return true;
  }
  const auto used = cpu_time_of_process(process);
  seen.running_since = seen.running_since.value_or(used);
  seen.is_passed_over = used - *seen.running_since > patience_;
  return false;
}

bool RunProcesses::is_late_in_waking(User& user) {
  // A signal handler may have jumped out of the sleep.
  constexpr std::chrono::seconds kLongestWaking{1};
  if (!user.waking || user.waking->time > now()) {
    return false;
  }
  if (!user.waking->due_since) {
    user.waking->due_since = WallClock::now();
    // The other calls hold the clock, which may be a moment short of the sleep's end.
    clocks::advance(std::max(user.waking->on_clock - shared_.running() - shared_.simulated(),
                             clocks::Duration{}));
  } else if (WallClock::now() - *user.waking->due_since > kLongestWaking) {
    user.waking.reset();
  }
  return true;
}

Time RunProcesses::next_waking(const std::set<pid_t>& in_calls) const {
  Time next = Time::never();
  for (const auto& [process, user] : users_) {
    next = user.waking && !in_calls.contains(process) ? std::min(next, user.waking->time) : next;
  }
  return next;
}

void RunProcesses::note_call(pid_t process, bool is_unforeseen) {
  constexpr std::chrono::milliseconds kLeastPatience{2};
  if (const auto user = users_.find(process); user != users_.end()) {
    user->second.waking.reset();
  }
  const auto seen = seen_.extract(process);
  if (users_.size() <= 1) {
    return;
  }
  if (seen && seen.mapped().is_passed_over) {
    // It probably spins at each of its barriers.
    patience_ = std::max<std::chrono::nanoseconds>(patience_ / 4, kLeastPatience);
    reporter_.note_unrepeatable(
        "the other processes went on without one that computed or spun for long");
  } else if (is_unforeseen) {
    reporter_.note_unrepeatable(
        "a process that had waited for something outside the run made a call");
  }
}

}  // namespace weft::cuda
