#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "sim/core/units.h"

namespace sc_core {
class sc_event;
class sc_simcontext;
}  // namespace sc_core

namespace weft {

/// The SystemC kernel that a machine runs on. It must be made before its modules, and outlive them.
class Simulation {
 public:
  enum class Kernel : std::uint8_t {
    Own,      ///< So that one process can run many simulations, one after another.
    Borrowed  ///< That of a user's `sc_main`, which may run it too.
  };

  explicit Simulation(Kernel kernel = Kernel::Own);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  static Simulation& current();
  [[nodiscard]] static Time now();

  // In an SC_THREAD, these two wait while the kernel runs on.

  /// Runs for exactly this long.
  void run_for(Time duration);
  /// Runs until `pause` is called, nothing is left to do, or the deadline comes.
  void run_until_paused(Time deadline = Time::never());
  void pause();
  /// Never, if nothing is left to do.
  [[nodiscard]] static Time next_event();
  [[nodiscard]] bool is_borrowed() const { return kernel_ == nullptr; }

  /// Runs the body of a SystemC process. SystemC would turn an exception into a report and lose
  /// its type; this ends the run instead, and rethrows it from the call that started the run.
  void guard(const std::function<void()>& body) noexcept;
  /// Sets a function to call every few dozen process activations. It may throw.
  void on_heartbeat(std::function<void()> heartbeat) { heartbeat_ = std::move(heartbeat); }
  /// Sets a function that completes work which was put off, before a run returns. It may throw.
  void on_return(std::function<void()> complete) { complete_ = std::move(complete); }

 private:
  void run(Time duration, bool ends_when_starved);
  void end_run();

  std::unique_ptr<sc_core::sc_simcontext> kernel_;
  std::unique_ptr<sc_core::sc_event> paused_;  ///< Only with a borrowed kernel.
  bool has_waiting_thread_ = false;
  bool is_started_here_ = false;
  std::exception_ptr failure_;
  std::function<void()> heartbeat_;
  std::function<void()> complete_;
  unsigned activations_ = 0;
};

}  // namespace weft
