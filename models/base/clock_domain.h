// Parts that count in one GPU's cycles, and run a window of them at a stretch.
#pragma once

#include <vector>

#include "models/base/component.h"
#include "sim/core/timed_queue.h"

namespace weft {

class Clocked;

/// Runs its members one after another, each through the same window of cycles.
///
/// A member's state then stays in the host's cache for many cycles. This is exact, provided that
/// every message between members takes at least a window: whatever arrives within a window was
/// sent before the window began. Idle members, and an idle domain, cost nothing.
class ClockDomain final : public sc_core::sc_module {
 public:
  ClockDomain(const ModuleName& name, Frequency frequency, Cycles window);

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// The first cycle that has not begun before SystemC's time.
  [[nodiscard]] Cycles current_cycle() const { return clock_.cycle_at(Simulation::now()); }

 private:
  friend class Clocked;
  SC_HAS_PROCESS(ClockDomain);

  void wake(std::size_t member, Cycles cycle) {
    if (cycle < wake_cycles_[member]) {
      wake_earlier(member, cycle);
    }
  }
  void wake_earlier(std::size_t member, Cycles cycle);
  void schedule();
  void run_window();

  Clock clock_;
  Cycles window_;
  std::vector<Clocked*> members_;
  std::vector<Cycles> wake_cycles_;
  Cycles next_window_ = Cycles::never();
  Cycles window_end_;
  bool running_ = false;
  sc_core::sc_event window_due_;
};

/// A member of a clock domain.
class Clocked : public Component {
 public:
  /// Asks for a turn no later than `cycle`, which must lie beyond the current window.
  void wake_at(Cycles cycle) { domain_.wake(index_, cycle); }

 protected:
  Clocked(const ModuleName& name, ClockDomain& domain);

  [[nodiscard]] const ClockDomain& domain() const { return domain_; }
  /// The time at which others may see what happens in a cycle: its end.
  [[nodiscard]] Time end_of(Cycles cycle) const {
    return domain_.clock().time_of(cycle + 1_cycles);
  }

 private:
  friend class ClockDomain;

  /// Does all work that falls before `end`. Returns the cycle of the next, or never.
  virtual Cycles advance(Cycles end) = 0;

  ClockDomain& domain_;
  std::size_t index_;
};

/// The interface of everything that takes timestamped messages.
template <class Message>
class Receiver : public virtual sc_core::sc_interface {
 public:
  virtual void receive(Cycles arrival, SourceId source, const Message& message) = 0;
};

template <class Message>
using Output = sc_core::sc_port<Receiver<Message>>;
/// An output to many receivers, indexed in the order of binding.
template <class Message>
using Outputs = sc_core::sc_port<Receiver<Message>, 0>;

/// Holds messages until their arrival, and wakes its owner for them.
template <class Message>
class Input final : public Receiver<Message>, public TimedQueue<Cycles, Message> {
 public:
  explicit Input(Clocked& owner) : owner_(owner) {}

  void receive(Cycles arrival, SourceId source, const Message& message) override {
    this->push(arrival, source, message);
    owner_.wake_at(arrival);
  }

 private:
  Clocked& owner_;
};

}  // namespace weft
