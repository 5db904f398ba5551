#include "tools/cuda/core/host/callbacks.h"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <thread>

namespace weft::cuda {
namespace {

constexpr std::chrono::milliseconds kQuickCallback{100};
constexpr const char* kSlowCallback = "a callback took more than 100 ms";

}  // namespace

/// A function on its thread. The program's clock runs while the simulator waits for it.
class Callbacks::Run {
 public:
  static std::shared_ptr<Run> start(std::function<void()> function, Time now) {
    auto run = std::make_shared<Run>();
    run->start_ = now;
    std::thread([run, function = std::move(function)] {
      // It may have inherited the name of one of the simulator's threads.
      ::pthread_setname_np(::pthread_self(), "callback");
      this_thread().is_in_callback = true;
      run->change([&] { run->thread_ = ::gettid(); });
      function();
      run->change([&] { run->end_ = run->start_ + this_thread().slept; });
    }).detach();
    return run;
  }

  /// If it has ended by then, returns when it would have in simulated time.
  std::optional<Time> await(std::chrono::microseconds patience, bool shows_time) {
    change([&] { is_awaited_ = shows_time; });
    {
      std::unique_lock lock(mutex_);
      // A busy computer may be slow to start the thread, which is no fault of the function's.
      changed_.wait(lock, [&] { return thread_ != 0; });
      changed_.wait_for(lock, patience, [&] { return end_.has_value(); });
    }
    std::optional<Time> end;
    change([&] {
      is_awaited_ = false;
      end = end_;
    });
    return end;
  }

  /// A thread that lingered after its function would be taken for one that may still act.
  void await_exit() const {
    const auto limit = std::chrono::steady_clock::now() + kQuickCallback;
    while (::tgkill(::getpid(), thread_, 0) == 0 && std::chrono::steady_clock::now() < limit) {
      std::this_thread::yield();
    }
  }

 private:
  void change(const std::function<void()>& how) {
    const std::scoped_lock lock(mutex_);
    how();
    running_clock_.reset();
    changed_.notify_all();
    if (is_awaited_ && thread_ != 0 && !end_) {
      running_clock_.emplace();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Time start_;
  std::optional<Time> end_;
  pid_t thread_ = 0;  ///< Once it has started.
  bool is_awaited_ = false;
  std::optional<clocks::RunningClock> running_clock_;
};

CallbackCommand Callbacks::add(Callback callback) {
  return {waiting_.emplace(CallbackId{++added_}, std::move(callback)).first->first};
}

CallbackState Callbacks::run(CallbackId function) {
  using std::chrono::microseconds;
  // In a sleep, the clock has run already, and simulated time must get to its end.
  const bool is_in_sleep = clock_.is_catching_up();
  microseconds patience{is_in_sleep ? 50 : 1000};
  const auto callback = waiting_.extract(function);
  if (callback) {
    before_each_();
    running_[function] = Run::start(std::move(callback.mapped().function), clock_.now().simulated);
    patience = kQuickCallback;
  }
  const auto started = running_.find(function);
  if (started == running_.end()) {
    return {};
  }
  const std::optional<Time> end = started->second->await(patience, callback || !is_in_sleep);
  if (!end) {
    reporter_.note_unrepeatable(kSlowCallback);
    return {false};
  }
  if (clock_.has_timing() && clock_.now().simulated < *end) {
    return {false, *end};
  }
  started->second->await_exit();
  running_.erase(started);
  return {};
}

void Callbacks::run_at_once(std::function<void()> function) {
  // That thread does not have the turn, and is being waited for already.
  if (this_thread().is_in_callback) {
    return function();
  }
  const std::shared_ptr<Run> run = Run::start(std::move(function), {});
  if (run->await(kQuickCallback, true)) {
    run->await_exit();
  } else {
    reporter_.note_unrepeatable(kSlowCallback);
  }
}

void Callbacks::fail(Status status) {
  std::erase_if(waiting_, [](const auto& entry) { return !entry.second.on_fault; });
  if (waiting_.empty()) {
    return;
  }
  run_at_once([status, waiting = std::exchange(waiting_, {})] {
    for (const auto& [number, callback] : waiting) {
      callback.on_fault(status);
    }
  });
}

}  // namespace weft::cuda
