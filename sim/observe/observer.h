// Whatever only watches a run. docs/how-to/observers.md shows how to write one.
#pragma once

#include <memory>
#include <vector>

#include "sim/core/counter.h"
#include "sim/core/registry.h"
#include "sim/isa/executor/block_observer.h"
#include "sim/observe/events.h"

namespace weft {

/// One for the whole machine. It changes no data and no time, and is never called from two threads
/// at once unless it asks for that.
class Observer : public Extension, public CounterOwner {
 public:
  static constexpr std::string_view kFamily = "Observers";
  static constexpr std::string_view kKind = "observer";

  /// Each stands for one of the functions below. The last five need the timing model.
  enum class Event : std::uint8_t {
    Calls,
    Blocks,
    Instructions,
    Pauses,
    Issues,
    Accesses,
    Packets,
    Commands,
    Spans
  };

  /// The order in which SMs' and L2 slices' events must come.
  enum class Order : std::uint8_t {
    InTime,      ///< Cycle by cycle, over all GPUs.
    OneAtATime,  ///< Each SM's and slice's in order, but some run ahead. That is quicker.
    Any          ///< As that, and on several threads at once.
  };

  [[nodiscard]] bool wants(Event event) const { return (events_ >> index_of(event) & 1) != 0; }
  [[nodiscard]] Order order() const { return order_; }

  virtual void on_call(const CallEvent& /*event*/) {}
  /// A block starts. What this returns follows it, unless it is null.
  virtual std::unique_ptr<isa::BlockObserver> on_block(const LaunchInfo& /*launch*/,
                                                       std::uint64_t /*block*/) {
    return nullptr;
  }
  virtual void on_instruction(const InstructionEvent& /*event*/) {}
  /// No block, SM or slice is running, and all their events before `settled` have come. Threads
  /// move no pause, so one that takes events in any order can put them into a fixed one here.
  /// After a fault, `settled` is never.
  virtual void on_pause(Time /*settled*/) {}
  virtual void on_issue(const IssueEvent& /*event*/) {}
  virtual void on_access(const AccessEvent& /*event*/) {}
  virtual void on_packet(const PacketEvent& /*event*/) {}
  virtual void on_command(const CommandEvent& /*event*/) {}
  /// The host or a copy engine has been busy.
  virtual void on_span(const Span& /*span*/) {}

  /// The set-up is over, and results are to cover what follows. Counters have been reset.
  virtual void on_run_start(Time /*now*/) {}
  /// Adds its tables and findings. It may be asked often, and before the run has ended.
  virtual void report(Activity& /*activity*/) const {}

 protected:
  /// It gets only these events, and the others cost nothing.
  explicit Observer(const std::vector<Event>& events, Order order = Order::InTime) : order_(order) {
    for (const Event event : events) {
      events_ |= 1U << index_of(event);
    }
  }

 private:
  unsigned events_ = 0;
  Order order_;
};

template <class Concrete>
using ObserverRegistration = Registration<Concrete>;

}  // namespace weft
