#pragma once

#include <chrono>
#include <span>

#include "models/base/clock_domain.h"

namespace weft {

/// Runs the inner members of clock domains through their windows, on the threads of a pool.
///
/// Nothing outside a domain can see a window's inner work before the window has ended. So that work
/// can wait until then, and be done together with that of other domains. What waits, and for how
/// long, never depends on the number of threads: that only decides who does the work.
class WindowRunner {
 public:
  /// `domains` is how many will use it. It takes the current simulation's `on_return`.
  WindowRunner(std::shared_ptr<WorkerPool> workers, unsigned domains);
  WindowRunner(const WindowRunner&) = delete;
  WindowRunner& operator=(const WindowRunner&) = delete;
  ~WindowRunner() = default;

  /// Members at the edge may use them too.
  [[nodiscard]] WorkerPool& workers() const { return *workers_; }

  /// Runs when no window is open, with the time before which members have done all that they will.
  std::function<void(Time)> on_pause = [](Time) {};
  /// The time of the latest pause.
  [[nodiscard]] Time settled() const { return settled_; }

 private:
  friend class ClockDomain;
  using Duration = std::chrono::duration<double, std::micro>;
  using Domains = std::span<ClockDomain* const>;

  struct Turn {
    ClockDomain* domain;
    unsigned member;
    unsigned rank;  ///< The place that it would have on one thread.
    Cycles next = Cycles::never();
    std::exception_ptr failure{};
  };

  struct alignas(kThreadSpacing) Row {
    std::vector<Turn> turns;
  };

  /// Takes a window that has just opened. Returns whether it has been left for later.
  bool take(ClockDomain& domain);
  void finish_waiting();
  /// Closes the windows, and then throws the first member's exception.
  void finish(Domains domains);
  std::exception_ptr run_on_threads(Domains domains);
  void deliver_messages();

  std::shared_ptr<WorkerPool> workers_;
  bool has_several_domains_;
  std::vector<ClockDomain*> waiting_;
  std::vector<Row> rows_;  ///< By the thread that usually runs them.
  std::vector<Outbox> outboxes_;
  Time settled_;
  Duration turn_cost_{};  ///< The mean in the latest window, on this computer.
};

}  // namespace weft
