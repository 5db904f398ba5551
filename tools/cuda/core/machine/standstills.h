#pragma once

#include <chrono>
#include <ctime>
#include <optional>

#include "tools/cuda/core/machine/machine_clock.h"
#include "tools/cuda/core/machine/run_processes.h"
#include "tools/cuda/core/machine/sleep_budget.h"

namespace weft::cuda {

/// The run's threads as the machine knows them, and what to do while kernels wait for one.
///
/// It belongs to whoever has the turn.
class Standstills final : public HostThreads {
 public:
  struct Surroundings {
    Turns& turns;
    RunProcesses& processes;
    MachineClock& clock;
    SleepBudget& budget;
    Reporter& reporter;
    bool has_timing;
  };

  /// It uses none of them before the machine runs.
  explicit Standstills(const Surroundings& around) : around_(around) {}

  /// From now on, kernels can read memory of the host's.
  void note_shared_memory() { shares_memory_ = true; }
  [[nodiscard]] bool shares_memory() const { return shares_memory_; }
  /// A call has ended, so the kernels may have got what they waited for.
  void note_call() { spell_.reset(); }
  /// The machine begins or ends to catch up with a sleep.
  void note_sleep(bool begins) { sleeps_ += begins ? 1 : -1; }

  [[nodiscard]] bool has_several_processes() const override {
    return around_.processes.users() > 1;
  }
  Time give_way(const Pause& pause) override { return around_.turns.give_way(pause); }
  void note_time(Time now) override { around_.clock.follow(now); }
  [[nodiscard]] bool may_still_act() const override;
  void note_standstill(const std::function<std::string()>& waits) override;
  [[nodiscard]] bool skips_standstill() const override {
    return (spell_ && spell_->is_skipped) || around_.budget.is_spent(shares_memory_);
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

  void wait_in_real_time(Spell& spell, const std::function<std::string()>& waits) const;

  Surroundings around_;
  std::optional<Spell> spell_;
  int sleeps_ = 0;
  bool shares_memory_ = false;
  mutable WallClock::time_point rival_seen_at_;
};

}  // namespace weft::cuda
