// Parts that count in one GPU's cycles, and run a window of them at a stretch.
#pragma once

#include <deque>
#include <vector>

#include "models/base/component.h"
#include "models/base/counter_ledger.h"
#include "models/base/outbox.h"
#include "models/base/timed_queue.h"

namespace weft {

class Clocked;
class WindowRunner;

/// Runs its members in any order or at once, each through the same window of cycles.
///
/// A member's state then stays in the host's cache for many cycles. This is exact, provided that
/// every message between members takes at least a window: whatever arrives within a window was
/// sent before the window began. Idle members, and an idle domain, cost nothing.
class ClockDomain final : public sc_core::sc_module {
 public:
  /// Without a runner, all members run on SystemC's thread as soon as their window opens.
  ClockDomain(const ModuleName& name, Frequency frequency, Cycles window,
              WindowRunner* runner = nullptr);

  [[nodiscard]] const Clock& clock() const { return clock_; }
  Accounts& accounts() { return accounts_; }
  [[nodiscard]] const Accounts& accounts() const { return accounts_; }
  /// The first cycle that has not begun before SystemC's time.
  [[nodiscard]] Cycles current_cycle() const { return clock_.cycle_at(Simulation::now()); }
  [[nodiscard]] bool has_run() const { return window_end_ != Cycles{}; }

  /// Runs its members in turn, from this window on and until as many releases have come. For
  /// members that share state.
  void keep_to_one_thread() { ++one_thread_holds_; }
  void release_from_one_thread() { --one_thread_holds_; }
  /// Keeps later windows this short, until as many releases have come. For members that send each
  /// other quicker messages meanwhile.
  void shorten_windows(Cycles window) {
    short_window_ = std::min(window_, window);
    ++short_window_holds_;
  }
  void release_windows() { --short_window_holds_; }
  /// Runs `read` when the members have done all before a cycle and nothing from it on, whatever the
  /// length of windows. That cycle must lie beyond this window, and before no earlier request's.
  void read_at(Cycles cycle, std::function<void()> read) {
    readers_.emplace_back(cycle, std::move(read));
  }
  /// Lets those that still wait read the members as they are. They will again in their time.
  void read_early() const;
  /// Runs on SystemC's thread once all members have had their turn, even if one has thrown.
  std::function<void()> after_window = [] {};

 private:
  friend class Clocked;
  friend class WindowRunner;
  template <class Message>
  friend class Input;
  SC_HAS_PROCESS(ClockDomain);

  void wake(unsigned member, Cycles cycle) {
    if (cycle < wake_cycles_[member]) {
      wake_earlier(member, cycle);
    }
  }
  void wake_earlier(unsigned member, Cycles cycle);
  void schedule(Cycles cycle);
  void run_window();
  /// Runs the relays and the members at the edge, and leaves in `due_` the inner ones that have
  /// work.
  void open_window();
  void run_relays(Cycles end);
  // These two keep the first exception in `failure`.
  void run_in_turn(std::exception_ptr& failure);
  Cycles advance(unsigned member, std::exception_ptr& failure) noexcept;
  void note_next(unsigned member, Cycles cycle);
  void leave_threads();
  void close_window();

  Clock clock_;
  Cycles window_;
  Cycles short_window_;
  unsigned short_window_holds_ = 0;
  WindowRunner* runner_;
  Accounts accounts_;
  std::vector<Clocked*> members_;
  std::vector<Cycles> wake_cycles_;
  std::vector<unsigned> relays_;
  std::vector<unsigned> due_;
  Cycles next_window_ = Cycles::never();
  Cycles window_end_;
  bool is_open_ = false;
  bool is_on_threads_ = false;
  bool goes_backwards_ = false;
  unsigned one_thread_holds_ = 0;
  Time due_time_ = Time::never();
  sc_core::sc_event window_due_;
  std::deque<std::pair<Cycles, std::function<void()>>> readers_;
};

/// A member of a clock domain.
class Clocked : public Component {
 public:
  enum class Role {
    Inner,  ///< It may run on any thread, and affects others through messages alone.
    Edge,   ///< It deals with SystemC, so it runs on that thread, before the inner ones.
    /// As Edge, and even earlier. What it sends may therefore arrive in the very same cycle.
    Relay
  };

  CounterLedger& ledger() { return ledger_; }

 protected:
  Clocked(const ModuleName& name, ClockDomain& domain, Role role = Role::Inner);

  [[nodiscard]] ClockDomain& domain() const { return domain_; }
  /// The time at which others may see what happens in a cycle: its end.
  [[nodiscard]] Time end_of(Cycles cycle) const {
    return domain_.clock().time_of(cycle + 1_cycles);
  }

 private:
  friend class ClockDomain;
  template <class Message>
  friend class Input;

  /// Does all work that falls before `end`. Returns the cycle of the next, or never.
  virtual Cycles advance(Cycles end) = 0;

  ClockDomain& domain_;
  unsigned index_;
  Role role_;
  CounterLedger ledger_{*this, domain_.accounts()};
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

/// What senders read of an input. Its owner keeps writing the rest, perhaps on another thread, so
/// gaps keep that in other lines of the host's cache.
template <class Message>
struct InputAddress : Receiver<Message> {
  InputAddress(ClockDomain& its_domain, unsigned its_member)
      : domain(its_domain), member(its_member) {}

  ClockDomain& domain;
  unsigned member;
  std::array<std::byte, 64> gap{};
};

/// Holds messages until their arrival, which must lie beyond the current window, and wakes its
/// owner for them. Inner members may send only small messages that can be copied as bytes.
template <class Message>
class Input final : public InputAddress<Message>, public TimedQueue<Cycles, Message> {
 public:
  explicit Input(Clocked& owner) : InputAddress<Message>(owner.domain_, owner.index_) {}

  void receive(Cycles arrival, SourceId source, const Message& message) override {
    if constexpr (std::is_trivially_copyable_v<Message>) {
      if (this->domain.is_on_threads_) {
        Outbox::of_this_thread()->post(this->member, *this, arrival, source, message);
        return;
      }
    }
    accept(arrival, source, message);
  }

 private:
  friend class Outbox;

  void accept(Cycles arrival, SourceId source, const Message& message) {
    this->push(arrival, source, message);
    this->domain.wake(this->member, arrival);
  }

  [[maybe_unused]] std::array<std::byte, 64> gap_{};  ///< Before the owner's next input.
};

}  // namespace weft
