// Waits that end at a given time. The program takes that from its clock, but Linux goes by the real
// one, which may be far ahead.
#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <threads.h>

#include <cerrno>
#include <cstdarg>

#include "tools/cuda/clocks/waiting.h"

namespace weft::cuda::clocks {
namespace {

bool needs_translation(clockid_t clock, const timespec* deadline) {
  return is_programs_code() && WallClock::covers(clock) && is_valid(deadline);
}

/// When it will be that time for the program, if its clock runs from now on.
timespec in_real_time(clockid_t clock, const timespec& deadline) {
  if (process_clocks() == nullptr) {
    return deadline;
  }
  const Duration left = duration_of(deadline) - time_on(clock);
  return to_timespec(std::max(real_time(clock) + left, Duration{1}));
}

bool has_passed(clockid_t clock, const timespec& deadline) {
  return time_on(clock) >= duration_of(deadline);
}

/// Objects do not tell which clock they were made for. Two are in use, and they are decades apart.
clockid_t clock_nearest(const timespec* deadline) {
  const Duration between = (time_on(CLOCK_REALTIME) + time_on(CLOCK_MONOTONIC)) / 2;
  return is_valid(deadline) && duration_of(*deadline) < between ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

/// Calls `wait` with one real deadline after another, since the program's clock may be held or may
/// leap, until it returns true or that clock has reached the deadline.
void nap_until(clockid_t clock, const timespec& deadline, auto wait) {
  const auto left = [&] { return duration_of(deadline) - time_on(clock); };
  const Waiting waiting(now() + left());
  for (bool is_last = false; !is_last;) {
    const Duration nap = std::min(left(), longest_nap());
    is_last = nap <= Duration{};
    if (wait(to_timespec(is_last ? Duration{1} : real_time(clock) + nap))) {
      return;
    }
  }
}

/// Calls `wait` with `arguments` and real deadlines. A time-out is a result of `timeout`; -1 stands
/// for ETIMEDOUT in `errno`.
auto wait_until(clockid_t clock, const timespec* deadline, int timeout, auto wait,
                auto... arguments) {
  if (!needs_translation(clock, deadline)) {
    return wait(arguments..., deadline);
  }
  decltype(wait(arguments..., deadline)) result{};
  const auto ends_by = [&](const timespec& real) {
    result = wait(arguments..., &real);
    return result != timeout || (timeout == -1 && errno != ETIMEDOUT);
  };
  // What is to be had at once is no reason to run the GPUs.
  if (!ends_by(to_timespec(Duration{1})) && !has_passed(clock, *deadline)) {
    nap_until(clock, *deadline, ends_by);
  }
  return result;
}

/// The lowest bit is where the GNU C library keeps that.
bool is_shared_by_processes(const pthread_cond_t* condition) {
  return (condition->__data.__wrefs & 1U) != 0;
}
bool is_shared_by_processes(const cnd_t* /*condition*/) { return false; }

/// A notice could be missed between two naps, so if there may have been one this wakes, as it may.
int await_notice(clockid_t clock, const timespec* deadline, int timeout, auto wait, auto* condition,
                 auto... arguments) {
  if (!needs_translation(clock, deadline)) {
    return wait(condition, arguments..., deadline);
  }
  if (is_shared_by_processes(condition)) {
    const Waiting waiting(now() + duration_of(*deadline) - time_on(clock));
    const timespec real = in_real_time(clock, *deadline);
    const int result = wait(condition, arguments..., &real);
    return result == timeout && !has_passed(clock, *deadline) ? 0 : result;
  }
  const unsigned notices = notices_of(condition);
  int result = 0;
  nap_until(clock, *deadline, [&](const timespec& real) {
    result = wait(condition, arguments..., &real);
    result = result == timeout && notices_of(condition) != notices ? 0 : result;
    return result != timeout;
  });
  return result;
}

/// A timer runs in real time once it is set.
int set_timer(auto set, auto timer, int flags, const itimerspec* setting, itimerspec* earlier) {
  if ((flags & TIMER_ABSTIME) == 0 || setting == nullptr || !is_valid(&setting->it_value) ||
      duration_of(setting->it_value) == Duration{}) {
    return set(timer, flags, setting, earlier);
  }
  const itimerspec real{setting->it_interval,
                        in_real_time(clock_nearest(&setting->it_value), setting->it_value)};
  return set(timer, flags, &real, earlier);
}

}  // namespace

WEFT_STAND_IN(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
              const timespec* deadline) {
  const auto real =
      replaced_by<stand_in_pthread_cond_timedwait>("pthread_cond_timedwait", "GLIBC_2.3.2");
  return await_notice(clock_nearest(deadline), deadline, ETIMEDOUT, real, condition, mutex);
}

WEFT_STAND_IN(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
              clockid_t clock, const timespec* deadline) {
  return await_notice(clock, deadline, ETIMEDOUT, WEFT_REAL(pthread_cond_clockwait), condition,
                      mutex, clock);
}

WEFT_STAND_IN(int, cnd_timedwait, cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return await_notice(CLOCK_REALTIME, deadline, thrd_timedout, WEFT_REAL(cnd_timedwait), condition,
                      mutex);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
/// A wait for one object, by the time of day, and its twin that is told which clock to go by.
#define WEFT_TIMED_WAITS(timed, clocked, Object, timeout)                                  \
  WEFT_STAND_IN(int, timed, Object* object, const timespec* deadline) {                    \
    return wait_until(CLOCK_REALTIME, deadline, timeout, WEFT_REAL(timed), object);        \
  }                                                                                        \
  WEFT_STAND_IN(int, clocked, Object* object, clockid_t clock, const timespec* deadline) { \
    return wait_until(clock, deadline, timeout, WEFT_REAL(clocked), object, clock);        \
  }
// NOLINTEND(bugprone-macro-parentheses)

WEFT_TIMED_WAITS(sem_timedwait, sem_clockwait, sem_t, -1)
WEFT_TIMED_WAITS(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t, ETIMEDOUT)
WEFT_TIMED_WAITS(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t,
                 ETIMEDOUT)
WEFT_TIMED_WAITS(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t,
                 ETIMEDOUT)

WEFT_STAND_IN(int, mtx_timedlock, mtx_t* mutex, const timespec* deadline) {
  return wait_until(CLOCK_REALTIME, deadline, thrd_timedout, WEFT_REAL(mtx_timedlock), mutex);
}

WEFT_STAND_IN(int, pthread_timedjoin_np, pthread_t thread, void** result,
              const timespec* deadline) {
  return wait_until(CLOCK_REALTIME, deadline, ETIMEDOUT, WEFT_REAL(pthread_timedjoin_np), thread,
                    result);
}

WEFT_STAND_IN(int, pthread_clockjoin_np, pthread_t thread, void** result, clockid_t clock,
              const timespec* deadline) {
  return wait_until(clock, deadline, ETIMEDOUT, WEFT_REAL(pthread_clockjoin_np), thread, result,
                    clock);
}

WEFT_STAND_IN(int, mq_timedsend, mqd_t queue, const char* message, std::size_t size,
              unsigned priority, const timespec* deadline) {
  return wait_until(CLOCK_REALTIME, deadline, -1, WEFT_REAL(mq_timedsend), queue, message, size,
                    priority);
}

WEFT_STAND_IN(ssize_t, mq_timedreceive, mqd_t queue, char* message, std::size_t size,
              unsigned* priority, const timespec* deadline) {
  return wait_until(CLOCK_REALTIME, deadline, -1, WEFT_REAL(mq_timedreceive), queue, message, size,
                    priority);
}

WEFT_STAND_IN(int, timerfd_settime, int timer, int flags, const itimerspec* setting,
              itimerspec* earlier) {
  return set_timer(WEFT_REAL(timerfd_settime), timer, flags, setting, earlier);
}

WEFT_STAND_IN(int, timer_settime, timer_t timer, int flags, const itimerspec* setting,
              itimerspec* earlier) {
  return set_timer(replaced_by<stand_in_timer_settime>("timer_settime", "GLIBC_2.3.3"), timer,
                   flags, setting, earlier);
}

// The C++ library's futures and semaphores wait through this, and some builds of it tell the time
// so.
WEFT_STAND_IN(std::intptr_t, syscall, std::intptr_t number, ...) {
  // As in the real one, six arguments are passed on, however many there were.
  std::array<void*, 6> words{};
  std::va_list list;
  va_start(list, number);
  for (void*& word : words) {
    word = va_arg(list, void*);
  }
  va_end(list);
  const auto integer = [](void* word) {
    return static_cast<int>(reinterpret_cast<std::intptr_t>(word));
  };
  const auto with_fourth = [&](const void* fourth) {
    return WEFT_REAL(syscall)(number, words[0], words[1], words[2], fourth, words[4], words[5]);
  };
  if (number == SYS_clock_gettime && callers_clocks() != nullptr) {
    return read_clock(integer(words[0]), static_cast<timespec*>(words[1]));
  }
  const int operation = number == SYS_futex ? integer(words[1]) & FUTEX_CMD_MASK : -1;
  if ((operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && words[3] == nullptr) {
    const Waiting waiting;
    return with_fourth(nullptr);
  }
  if (operation == FUTEX_WAIT_BITSET) {
    const bool by_time_of_day = (integer(words[1]) & FUTEX_CLOCK_REALTIME) != 0;
    return wait_until(by_time_of_day ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                      static_cast<const timespec*>(words[3]), -1, with_fourth);
  }
  return with_fourth(words[3]);
}

}  // namespace weft::cuda::clocks
