#pragma once

#include <chrono>
#include <ctime>
#include <optional>

#include "sim/os/worker_pool.h"
#include "sim/runtime/host_threads.h"
#include "tools/cuda/core/host/host_clock.h"
#include "tools/cuda/core/host/other_threads.h"
#include "tools/cuda/core/host/turns.h"

namespace weft::cuda {

/// The program's threads as the machine knows them, and what to do while kernels wait for one.
///
/// Apart from taking turns, all of it belongs to whoever has the turn.
class ProgramThreads final : public HostThreads {
 public:
  /// It keeps them, and uses none before the machine runs.
  ProgramThreads(HostClock& clock, SleepBudget& budget, Reporter& reporter)
      : clock_(clock), budget_(budget), reporter_(reporter) {}

  /// Takes a turn for one of the program's threads.
  void lock();
  void unlock() { turns_.unlock(); }
  /// For the simulator's own threads.
  Turns& turns() { return turns_; }
  OtherThreads& others() { return others_; }

  /// Starts the pool's threads, and marks them as the simulator's.
  void adopt(WorkerPool& workers);
  /// From now on, kernels can read memory of the host's.
  void note_shared_memory() { shares_memory_ = true; }
  [[nodiscard]] bool shares_memory() const { return shares_memory_; }
  /// A call has ended, so the kernels may have got what they waited for.
  void note_call() { spell_.reset(); }
  /// Whether anything could write to the host's memory while this thread is in a call.
  [[nodiscard]] bool has_rival() const;

  [[nodiscard]] bool has_caller() const override { return turns_.has_caller(); }
  void give_way() override;
  void note_time(Time now) override { clock_.follow(now); }
  [[nodiscard]] bool may_still_act() const override;
  void note_standstill(const std::function<std::string()>& waits) override;
  [[nodiscard]] bool skips_standstill() const override {
    return (spell_ && spell_->is_skipped) || budget_.is_spent(shares_memory_);
  }

 private:
  using WallClock = std::chrono::steady_clock;

  /// A time in which kernels have been found to do nothing but wait.
  struct Spell {
    std::clock_t cpu_at_start = std::clock();
    WallClock::time_point start = WallClock::now();
    WallClock::time_point latest = start;
    bool is_skipped = false;
    bool was_announced = false;
  };

  static void wait_in_real_time(Spell& spell, const std::function<std::string()>& waits);

  HostClock& clock_;
  SleepBudget& budget_;
  Reporter& reporter_;
  Turns turns_;
  std::atomic<unsigned> arriving_ = 0;  ///< Those in `lock`.
  OtherThreads others_;
  std::optional<Spell> spell_;
  bool shares_memory_ = false;
  mutable WallClock::time_point rival_seen_at_;
};

}  // namespace weft::cuda
