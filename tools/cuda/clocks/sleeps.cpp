// The C library's ways of sleeping. A sleep lasts until the program's clock says that it is over,
// and so takes real time too: the program may be waiting for something outside the simulation.
#include <poll.h>
#include <sys/select.h>

#include <cerrno>
#include <csignal>

#include "tools/cuda/clocks/process_clocks.h"

namespace weft::cuda::clocks {
namespace {

int real_ppoll(pollfd* files, nfds_t count, const timespec* length, const sigset_t* signals) {
  return replaced_by<real_ppoll>("ppoll")(files, count, length, signals);
}

/// Makes a sleep known for as long as it lasts, even if its thread is cancelled.
class Asleep {
 public:
  explicit Asleep(const Sleep& sleep) : sleep_(sleep) {
    note_nap();
    if (listener_ != nullptr) {
      listener_->on_sleep(sleep_);
    }
    if (clocks_ != nullptr) {
      clocks_->sleepers.add(sleep_.start + sleep_.length);
    }
    // A signal that came between two naps would not end the sleep.
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &blocked_);
  }
  ~Asleep() {
    ::pthread_sigmask(SIG_SETMASK, &blocked_, nullptr);
    // A signal handler may have forked.
    if (clocks_ != nullptr && clocks_ == process_clocks()) {
      clocks_->sleepers.remove(sleep_.start + sleep_.length);
      if (listener_ != nullptr) {
        listener_->on_waking(sleep_);
      }
    }
  }
  Asleep(const Asleep&) = delete;
  Asleep& operator=(const Asleep&) = delete;

  void note_nap() const {
    if (clocks_ != nullptr) {
      clocks_->sleepers.note_nap();
    }
  }
  [[nodiscard]] const sigset_t& blocked_before() const { return blocked_; }

 private:
  const Sleep sleep_;
  ProcessClocks* const clocks_ = process_clocks();
  SleepListener* const listener_ = clocks_ != nullptr ? clocks_->listener.load() : nullptr;
  sigset_t blocked_{};
};

bool has_reached(Duration time) {
  ProcessClocks* clocks = process_clocks();
  return clocks != nullptr ? clocks->wall.has_reached(time) : now() >= time;
}

/// If a signal ends it, returns what was left. `signals` are those to block meanwhile, if not null.
std::optional<Duration> sleep_for(Duration length, const sigset_t* signals = nullptr,
                                  bool has_deadline = false) {
  // `sleep_until` arrives as a length, but hardly ever as a round one.
  const bool is_odd = length % std::chrono::microseconds{1} != Duration{};
  const Sleep sleep{now(), length, (has_read_a_clock() && is_odd) || has_deadline};
  const Asleep asleep(sleep);
  const auto left = [&] { return std::max(sleep.start + length - now(), Duration{}); };
  Duration last_left = Duration::max();
  Duration least_nap{};
  do {
    asleep.note_nap();
    // While others hold the clock, short naps would only keep a core busy.
    const Duration now_left = left();
    least_nap = std::exchange(last_left, now_left) == now_left
                    ? std::min(2 * least_nap + now_left, longest_nap())
                    : Duration{};
    const timespec nap = to_timespec(std::min(std::max(now_left, least_nap), longest_nap()));
    if (real_ppoll(nullptr, 0, &nap, signals != nullptr ? signals : &asleep.blocked_before()) !=
        0) {
      return left();
    }
  } while (!has_reached(sleep.start + length));
  return std::nullopt;
}

int result_of(std::optional<Duration> left) {
  errno = left ? EINTR : errno;
  return left ? -1 : 0;
}

bool is_a_sleep(const timespec* length) {
  return is_programs_code() && is_valid(length) && duration_of(*length) != Duration{};
}

bool watches_nothing(int count, const fd_set* read, const fd_set* write, const fd_set* except) {
  return count == 0 || (count > 0 && read == nullptr && write == nullptr && except == nullptr);
}

}  // namespace

WEFT_STAND_IN(int, clock_nanosleep, clockid_t clock, int flags, const timespec* time,
              timespec* left) {
  constexpr std::array kClocksToSleepOn{CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME, CLOCK_TAI};
  if (std::ranges::count(kClocksToSleepOn, clock) == 0 || !is_a_sleep(time)) {
    return WEFT_REAL(clock_nanosleep)(clock, flags, time, left);
  }
  const bool has_deadline = (flags & TIMER_ABSTIME) != 0;
  const Duration length = duration_of(*time) - (has_deadline ? time_on(clock) : Duration{});
  const auto rest = sleep_for(std::max(length, Duration{}), nullptr, has_deadline);
  if (rest && left != nullptr && !has_deadline) {
    *left = to_timespec(*rest);
  }
  return rest ? EINTR : 0;
}

WEFT_STAND_IN(int, nanosleep, const timespec* length, timespec* left) {
  const int error = stand_in_clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
  errno = error != 0 ? error : errno;
  return error != 0 ? -1 : 0;
}

WEFT_STAND_IN(int, thrd_sleep, const timespec* length, timespec* left) {
  const int error = stand_in_clock_nanosleep(CLOCK_MONOTONIC, 0, length, left);
  const int failure = error == EINTR ? -1 : -2;
  return error != 0 ? failure : 0;
}

WEFT_STAND_IN(int, usleep, unsigned microseconds) {
  const timespec length = to_timespec(std::chrono::microseconds{microseconds});
  return stand_in_nanosleep(&length, nullptr);
}

WEFT_STAND_IN(unsigned, sleep, unsigned seconds) {
  timespec left{seconds, 0};
  return stand_in_nanosleep(&left, &left) == 0 ? 0 : static_cast<unsigned>(left.tv_sec);
}

WEFT_STAND_IN(int, ppoll, pollfd* files, nfds_t count, const timespec* length,
              const sigset_t* signals) {
  return count == 0 && is_a_sleep(length) ? result_of(sleep_for(duration_of(*length), signals))
                                          : real_ppoll(files, count, length, signals);
}

WEFT_STAND_IN(int, poll, pollfd* files, nfds_t count, int milliseconds) {
  return count == 0 && milliseconds > 0 && is_programs_code()
             ? result_of(sleep_for(std::chrono::milliseconds{milliseconds}))
             : WEFT_REAL(poll)(files, count, milliseconds);
}

WEFT_STAND_IN(int, pselect, int count, fd_set* read, fd_set* write, fd_set* except,
              const timespec* length, const sigset_t* signals) {
  return watches_nothing(count, read, write, except) && is_a_sleep(length)
             ? result_of(sleep_for(duration_of(*length), signals))
             : WEFT_REAL(pselect)(count, read, write, except, length, signals);
}

WEFT_STAND_IN(int, select, int count, fd_set* read, fd_set* write, fd_set* except,
              timeval* length) {
  if (!watches_nothing(count, read, write, except) || !is_programs_code() || length == nullptr ||
      length->tv_sec < 0 || length->tv_usec < 0 || duration_of(*length) == Duration{}) {
    return WEFT_REAL(select)(count, read, write, except, length);
  }
  const std::optional<Duration> left = sleep_for(duration_of(*length));
  *length = to_timeval(left.value_or(Duration{}));
  return result_of(left);
}

}  // namespace weft::cuda::clocks
