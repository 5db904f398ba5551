#pragma once

#include <functional>
#include <queue>

#include "models/base/component.h"
#include "models/base/pool.h"
#include "models/base/timed_queue.h"

namespace weft {

/// A module's future actions, behind one SystemC event. Empty, it schedules nothing.
///
/// SystemC does not say which of two modules runs first at one instant. So modules only act on each
/// other through the receiver's agenda, at least a picosecond later, and ties go by source.
class Agenda final : public sc_core::sc_module {
 public:
  using Action = std::function<void()>;

  explicit Agenda(const ModuleName& name = "agenda");

  void at(Time when, SourceId source, Action action);
  void after(Time delay, SourceId source, Action action) {
    at(Simulation::now() + delay, source, std::move(action));
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  SC_HAS_PROCESS(Agenda);

  struct Entry {
    Time when;
    std::uint64_t order;
    Action* action;

    bool operator>(const Entry& other) const {
      return when != other.when ? when > other.when : order > other.order;
    }
  };

  [[nodiscard]] Time next_due() const { return empty() ? Time::never() : entries_.top().when; }
  void run_due();

  /// Not a TimedQueue: actions come one by one, and many fall before a long backlog.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> entries_;
  Pool<Action> actions_;
  TieBreaker ties_;
  sc_core::sc_event due_;
};

}  // namespace weft
