// Waits for the GPU outside any call, as its argument says. Each line is a name and a number.
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "tests/programs/checks.h"

using namespace std::chrono_literals;
using std::chrono::steady_clock;

__global__ void doze(int milliseconds) {
  for (int i = 0; i < milliseconds; ++i) {
    __nanosleep(1'000'000);
  }
}

__global__ void set_flag(volatile int* flag) { *flag = 1; }

namespace {

using Action = std::function<void()>;

void show(const std::string& name, double value) { std::printf("%s %.9f\n", name.c_str(), value); }

double seconds_for(const Action& action) {
  const auto start = steady_clock::now();
  action();
  return (steady_clock::now() - start) / 1.0s;
}

/// The action must live until the stream has got there.
void call_after_kernel(Action& action) {
  doze<<<1, 1>>>(1);
  check(cudaLaunchHostFunc(
      nullptr, [](void* what) { (*static_cast<Action*>(what))(); }, &action));
}

/// All the ways in which a callback tells a thread.
struct Signals {
  std::promise<void> promise;
  std::future<void> future = promise.get_future();
  std::mutex mutex;
  std::condition_variable changed;
  bool is_set = false;
  sem_t semaphore{};

  Signals() { sem_init(&semaphore, 0, 0); }

  void set() {
    const std::scoped_lock lock(mutex);
    is_set = true;
    changed.notify_one();
    promise.set_value();
    sem_post(&semaphore);
  }
};

/// The deadlines are shorter than the silence after which the GPUs would run on anyway.
const std::map<std::string, std::function<bool(Signals&)>> kWaits{
    {"future",
     [](Signals& signals) { return signals.future.wait_for(90ms) == std::future_status::ready; }},
    {"condition",
     [](Signals& signals) {
       std::unique_lock lock(signals.mutex);
       return signals.changed.wait_for(lock, 90ms, [&] { return signals.is_set; });
     }},
    {"semaphore",
     [](Signals& signals) {
       const std::chrono::nanoseconds end = steady_clock::now().time_since_epoch() + 90ms;
       const timespec deadline{end / 1s, (end % 1s).count()};
       return sem_clockwait(&signals.semaphore, CLOCK_MONOTONIC, &deadline) == 0;
     }},
    {"untimed-future",
     [](Signals& signals) {
       signals.future.wait();
       return true;
     }},
    {"untimed-condition",
     [](Signals& signals) {
       std::unique_lock lock(signals.mutex);
       signals.changed.wait(lock, [&] { return signals.is_set; });
       return true;
     }},
    {"untimed-semaphore", [](Signals& signals) { return sem_wait(&signals.semaphore) == 0; }},
    {"other-thread", [](Signals& signals) {
       std::future_status status{};
       std::thread([&] { status = signals.future.wait_for(90ms); }).join();
       return status == std::future_status::ready;
     }}};

/// The least that a wait took, or a second if it always expired. A busy computer only adds time.
void await_callbacks() {
  for (const auto& named : kWaits) {
    double least = 1;
    for (int attempt = 0; attempt < 5; ++attempt) {
      Signals signals;
      Action set = [&] { signals.set(); };
      call_after_kernel(set);
      bool was_told = false;
      const double seconds = seconds_for([&] { was_told = named.second(signals); });
      least = was_told ? std::min(least, seconds) : least;
      check(cudaDeviceSynchronize());
    }
    show(named.first, least);
  }
}

/// How many of five kernels have ended after a wait in vain.
int kernels_ended_within(std::chrono::milliseconds patience, int kernel_milliseconds) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable never;
  int ended = 0;
  for (int attempt = 0; attempt < 5; ++attempt) {
    doze<<<1, 1>>>(kernel_milliseconds);
    never.wait_for(lock, patience);
    ended += cudaStreamQuery(nullptr) == cudaSuccess ? 1 : 0;
    check(cudaDeviceSynchronize());
  }
  return ended;
}

void wait_in_vain() {
  show("short", kernels_ended_within(50ms, 2));
  show("long", kernels_ended_within(2ms, 20));
}

/// The median time of a short sleep, which Linux is allowed to end very late.
void oversleep() {
  check(cudaDeviceSynchronize());
  prctl(PR_SET_TIMERSLACK, 20'000'000);
  std::vector<double> sleeps(21);
  std::generate(sleeps.begin(), sleeps.end(), [] { return seconds_for([] { usleep(100); }); });
  std::sort(sleeps.begin(), sleeps.end());
  show("least", sleeps.front());
  show("median", sleeps[sleeps.size() / 2]);
}

/// The least time of a kernel and of what the host does after submitting `last`.
double least_seconds(const Action& last, const Action& host) {
  double least = 1000;
  for (int attempt = 0; attempt < 5; ++attempt) {
    least = std::min(least, seconds_for([&] {
                       doze<<<1, 1>>>(1);
                       last();
                       host();
                     }));
    check(cudaDeviceSynchronize());
  }
  return least;
}

void spin() {
  int* const flag = pinned<int>(1);
  int* const one = on_device<int>(1);
  set_flag<<<1, 1>>>(one);
  const Action await_flag = [flag = static_cast<volatile int*>(flag)] {
    while (*flag == 0) {
    }
    *flag = 0;
  };
  const Action copy = [&] { check(cudaMemcpyAsync(flag, one, sizeof(int), cudaMemcpyDefault)); };
  show("kernel", least_seconds([&] { set_flag<<<1, 1>>>(flag); }, await_flag));
  show("copy", least_seconds(copy, await_flag));
  show("then-call", least_seconds(copy, [&] {
         await_flag();
         check(cudaDeviceSynchronize());
       }));
  show("then-work", least_seconds(copy, [&] {
         await_flag();
         for (std::atomic<int> count = 0; ++count < 10'000'000;) {
         }
       }));
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::map<std::string, Action> cases{{"callbacks", await_callbacks},
                                            {"in-vain", wait_in_vain},
                                            {"oversleep", oversleep},
                                            {"spin", spin}};
  cases.at(argv[1])();
}
