#pragma once

#include <array>
#include <map>
#include <vector>

#include "sim/core/blame.h"
#include "sim/observe/collective_log.h"
#include "sim/observe/observer.h"
#include "sim/runtime/host_program.h"

namespace weft {

/// A machine's observers. Its parts ask whether anybody wants an event before they make it.
class Observers {
 public:
  using Event = Observer::Event;

  /// For parts that stand alone.
  static const Observers& none();

  /// All must be added before the parts that report to them are built.
  void add(Observer& observer);
  void add(std::unique_ptr<Observer> observer) { add(*owned_.emplace_back(std::move(observer))); }
  /// One that the config has named, and so may be a user's.
  void add(std::unique_ptr<Observer> observer, const std::string& name) {
    names_[observer.get()] = name;
    add(std::move(observer));
  }

  /// Runs `body`, which calls that observer.
  template <class Body>
  decltype(auto) call(const Observer& observer, Body body) const {
    return run_users_code([&] { return title_of(observer); }, body);
  }

  [[nodiscard]] bool want(Event event) const { return !of(event).empty(); }
  /// The strictest that any of them needs of the work within GPUs.
  [[nodiscard]] Observer::Order order() const { return order_; }

  void tell(const InstructionEvent& event) const {
    tell(Event::Instructions, &Observer::on_instruction, event);
  }
  void tell(const IssueEvent& event) const { tell(Event::Issues, &Observer::on_issue, event); }
  void tell(const AccessEvent& event) const { tell(Event::Accesses, &Observer::on_access, event); }
  void tell(const PacketEvent& event) const { tell(Event::Packets, &Observer::on_packet, event); }
  void tell(const CommandEvent& event) const {
    tell(Event::Commands, &Observer::on_command, event);
  }
  void tell(const Span& span) const { tell(Event::Spans, &Observer::on_span, span); }
  /// Before each call. `grid` is that of a launch, or null. Returns the one to run in its place.
  std::shared_ptr<isa::Grid> tell(const Call& call, const HostProgram& program,
                                  std::shared_ptr<isa::Grid> grid, bool is_timed = true);
  void tell_pause(Time settled) const { tell(Event::Pauses, &Observer::on_pause, settled); }
  void start_run(Time now) const;

  void for_each_counter(const std::function<void(Counter&)>& visit) const;
  /// Throws InputError for a table that is out of shape.
  void report(Activity& activity) const;

  [[nodiscard]] const std::vector<Observer*>& of(Event event) const {
    return by_event_[index_of(event)];
  }

 private:
  void tell(Event event, auto take, const auto& what) const {
    for (Observer* observer : of(event)) {
      call(*observer, [&] { (observer->*take)(what); });
    }
  }
  /// To be called while an exception is handled. Throws that on if the observer is weftsim's own.
  [[nodiscard]] std::string title_of(const Observer& observer) const;

  std::vector<std::unique_ptr<Observer>> owned_;
  std::vector<Observer*> all_;
  std::map<const Observer*, std::string> names_;
  std::array<std::vector<Observer*>, index_of(Event::Spans) + 1> by_event_;
  Observer::Order order_ = Observer::Order::Any;
  std::vector<GpuId> queues_;
  std::uint64_t launches_ = 0;
  CollectiveLog collectives_;
};

}  // namespace weft
