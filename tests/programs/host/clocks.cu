// Reads the host's clocks, sleeps or waits, as its argument says. Each line is a name and a number.
#include <dlfcn.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <functional>
#include <future>
#include <map>
#include <shared_mutex>
#include <string>
#include <thread>

#include "tests/programs/checks.h"

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using std::chrono::system_clock;

__global__ void raise_flag(int* flag) { *flag = 1; }

namespace {

template <class Result>
using ByName = std::map<std::string, std::function<Result()>>;

double seconds_in(timespec time) {
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double seconds_in(timeval time) { return seconds_in(timespec{time.tv_sec, time.tv_usec * 1000}); }

double seconds_on(clockid_t clock, decltype(&clock_gettime) read = clock_gettime) {
  timespec time{};
  read(clock, &time);
  return seconds_in(time);
}

/// From the C library itself, past the stand-in.
double real_seconds() {
  static void* const read = dlsym(dlopen("libc.so.6", RTLD_NOW), "clock_gettime");
  return seconds_on(CLOCK_MONOTONIC, reinterpret_cast<decltype(&clock_gettime)>(read));
}

double seconds_used(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
}

double seconds_of_ticks(std::clock_t ticks) {
  return static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

void show(const std::string& name, double value) { std::printf("%s %.9f\n", name.c_str(), value); }

void launch(int count) {
  static int* const flag = on_device<int>(1);
  for (int i = 0; i < count; ++i) {
    raise_flag<<<1, 1>>>(flag);
  }
  check(cudaDeviceSynchronize());
}

ByName<double> all_clocks() {
  ByName<double> clocks{
      {"real", real_seconds},
      {"children", [] { return seconds_used(RUSAGE_CHILDREN); }},
      {"wall.chrono", [] { return (steady_clock::now().time_since_epoch() + 0.0s) / 1s; }},
      {"wall.time", [] { return static_cast<double>(std::time(nullptr)); }},
      {"wall.gettimeofday",
       [] {
         timeval time{};
         gettimeofday(&time, nullptr);
         return seconds_in(time);
       }},
      {"wall.timespec_get",
       [] {
         timespec time{};
         static_cast<void>(std::timespec_get(&time, TIME_UTC));
         return seconds_in(time);
       }},
      {"wall.times",
       [] {
         tms use{};
         return seconds_of_ticks(times(&use));
       }},
      {"cpu.times",
       [] {
         tms use{};
         times(&use);
         return seconds_of_ticks(use.tms_utime + use.tms_stime);
       }},
      {"cpu.clock", [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }},
      {"cpu.process", [] { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }},
      {"cpu.thread", [] { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }},
      {"cpu.getrusage", [] { return seconds_used(RUSAGE_SELF); }},
      {"cpu.getrusage-thread", [] { return seconds_used(RUSAGE_THREAD); }}};
  for (const clockid_t clock :
       {CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_BOOTTIME, CLOCK_REALTIME_COARSE,
        CLOCK_MONOTONIC_COARSE, CLOCK_TAI}) {
    clocks["wall." + std::to_string(clock)] = [clock] { return seconds_on(clock); };
  }
  return clocks;
}

/// How far each clock moves over 1000 launches, with the start of CUDA.
void read_clocks(unsigned device_flags) {
  const ByName<double> clocks = all_clocks();
  std::map<std::string, double> starts;
  for (const auto& [name, read] : clocks) {
    starts[name] = read();
  }
  check(cudaSetDeviceFlags(device_flags));
  launch(1000);
  for (const auto& [name, read] : clocks) {
    show(name, read() - starts[name]);
  }
}

/// The time between events around each way of pausing for 20 ms.
void sleep_in_every_way() {
  static constexpr timespec kPause{0, 20'000'000};
  const ByName<void> sleeps{
      {"usleep", [] { usleep(20'000); }},
      {"nanosleep", [] { nanosleep(&kPause, nullptr); }},
      {"clock_nanosleep", [] { clock_nanosleep(CLOCK_REALTIME, 0, &kPause, nullptr); }},
      {"sleep_for", [] { std::this_thread::sleep_for(20ms); }},
      {"poll", [] { poll(nullptr, 0, 20); }},
      {"pselect", [] { pselect(0, nullptr, nullptr, nullptr, &kPause, nullptr); }},
      {"select", [] {
         timeval pause{0, 20'000};
         select(0, nullptr, nullptr, nullptr, &pause);
       }}};
  cudaEvent_t start = new_event();
  cudaEvent_t end = new_event();
  int* flag = pinned<int>(1);
  for (const auto& [name, pause] : sleeps) {
    *flag = 0;
    check(cudaEventRecord(start));
    raise_flag<<<1, 1>>>(flag);
    pause();
    const bool has_run = *static_cast<volatile int*>(flag) != 0;
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    show(name, has_run ? milliseconds : 0);
  }
}

void sleep_in_callback() {
  launch(1);
  check(cudaLaunchHostFunc(
      nullptr, [](void*) { usleep(20'000); }, nullptr));
  check(cudaDeviceSynchronize());
}

void interrupt_sleep() {
  launch(1);
  static_cast<void>(std::signal(SIGALRM, [](int) {}));
  const itimerval often{{0, 30'000}, {0, 30'000}};
  setitimer(ITIMER_REAL, &often, nullptr);
  show("left", sleep(10'000));
}

timespec soon(clockid_t clock) {
  const auto time = static_cast<std::int64_t>((seconds_on(clock) + 0.0201) * 1e9);
  return {time / std::nano::den, time % std::nano::den};
}

/// Each waits for 20 ms, in vain. The time that it took, by whichever clock says less.
void wait_in_every_way() {
  launch(1000);
  std::timed_mutex taken;
  std::shared_timed_mutex written;
  std::promise<void> has_locked;
  std::promise<void> all_done;
  std::thread owner([&] {
    const std::scoped_lock locks(taken, written);
    has_locked.set_value();
    all_done.get_future().wait();
  });
  has_locked.get_future().wait();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable never;
  std::promise<void> broken;
  const std::future<void> future = broken.get_future();
  sem_t empty;
  sem_init(&empty, 0, 0);
  timespec end{};
  const ByName<void> waits{
      {"condition", [&] { never.wait_for(lock, 20ms); }},
      {"condition-by-day", [&] { never.wait_until(lock, system_clock::now() + 20ms); }},
      {"future", [&] { future.wait_for(20ms); }},
      {"future-by-day", [&] { future.wait_until(system_clock::now() + 20ms); }},
      {"mutex", [&] { static_cast<void>(taken.try_lock_for(20ms)); }},
      {"mutex-by-day",
       [&] { static_cast<void>(taken.try_lock_until(system_clock::now() + 20ms)); }},
      {"reader", [&] { static_cast<void>(written.try_lock_shared_for(20ms)); }},
      {"writer", [&] { static_cast<void>(written.try_lock_until(system_clock::now() + 20ms)); }},
      {"semaphore",
       [&] { sem_clockwait(&empty, CLOCK_MONOTONIC, &(end = soon(CLOCK_MONOTONIC))); }},
      {"semaphore-by-day", [&] { sem_timedwait(&empty, &(end = soon(CLOCK_REALTIME))); }},
      {"join",
       [&] {
         pthread_timedjoin_np(owner.native_handle(), nullptr, &(end = soon(CLOCK_REALTIME)));
       }},
      {"sleep_until", [] { std::this_thread::sleep_until(steady_clock::now() + 20ms); }},
      {"deadline",
       [&] {
         clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(end = soon(CLOCK_MONOTONIC)), nullptr);
       }},
      {"busy",
       [] {
         for (const auto until = steady_clock::now() + 20ms; steady_clock::now() < until;) {
         }
       }},
      {"timerfd", [] {
         pollfd timer{timerfd_create(CLOCK_MONOTONIC, 0), POLLIN, 0};
         const itimerspec once{{}, soon(CLOCK_MONOTONIC)};
         timerfd_settime(timer.fd, TFD_TIMER_ABSTIME, &once, nullptr);
         poll(&timer, 1, -1);
       }}};
  for (const auto& [name, wait] : waits) {
    const double real = real_seconds();
    const double shown = seconds_on(CLOCK_MONOTONIC);
    wait();
    show(name, std::min(seconds_on(CLOCK_MONOTONIC) - shown, real_seconds() - real));
  }
  all_done.set_value();
  owner.join();
}

/// Counts the readings that are below one which any thread has had before.
void read_from_threads() {
  std::array<std::atomic<double>, 2> latest{};
  std::atomic<int> steps_back = 0;
  const auto read_and_launch = [&] {
    for (int round = 0; round < 3000; ++round) {
      const double before = latest.at(round % 2);
      const double time = seconds_on(round % 2 == 0 ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID);
      steps_back += time < before ? 1 : 0;
      latest.at(round % 2) = time;
      if (round % 100 == 99) {
        launch(1);
      }
    }
  };
  std::thread other(read_and_launch);
  read_and_launch();
  other.join();
  show("steps-back", steps_back);
}

void start_children() {
  launch(1000);
  const double before = seconds_on(CLOCK_MONOTONIC);
  if (fork() == 0) {
    usleep(20'000);
    show("forked", seconds_on(CLOCK_MONOTONIC) - before);
    std::exit(0);
  }
  wait(nullptr);
  show("shell", WEXITSTATUS(std::system("sleep 0.01 && exit 5")));
}

/// The least that 50 us of the host's own code show, in microseconds.
void compute_beside_work() {
  const auto shown = [] {
    const double start = seconds_on(CLOCK_MONOTONIC);
    for (const double end = real_seconds() + 50e-6; real_seconds() < end;) {
    }
    return (seconds_on(CLOCK_MONOTONIC) - start) * 1e6;
  };
  int* flag = nullptr;
  cudaMalloc(&flag, sizeof(int));
  double beside = 1e9;
  double alone = 1e9;
  for (int turn = 0; turn < 20; ++turn) {
    raise_flag<<<1, 1>>>(flag);
    beside = std::min(beside, shown());
    cudaDeviceSynchronize();
    alone = std::min(alone, shown());
  }
  printf("beside %f\nalone %f\n", beside, alone);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const ByName<void> cases{{"read", [] { read_clocks(cudaDeviceScheduleAuto); }},
                           {"read-blocking", [] { read_clocks(cudaDeviceScheduleBlockingSync); }},
                           {"beside", compute_beside_work},
                           {"sleep", sleep_in_every_way},
                           {"callback", sleep_in_callback},
                           {"interrupt", interrupt_sleep},
                           {"wait", wait_in_every_way},
                           {"threads", read_from_threads},
                           {"children", start_children}};
  cases.at(argv[1])();
}
