#include "sim/observe/observers.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/observe/observed_grid.h"

namespace weft {

const Observers& Observers::none() {
  static const Observers nobody;
  return nobody;
}

void Observers::add(Observer& observer) {
  all_.push_back(&observer);
  for (std::size_t event = 0; event < by_event_.size(); ++event) {
    if (observer.wants(static_cast<Event>(event))) {
      by_event_[event].push_back(&observer);
    }
  }
  for (const Event event : {Event::Blocks, Event::Instructions, Event::Issues, Event::Accesses}) {
    order_ = observer.wants(event) ? std::min(order_, observer.order()) : order_;
  }
}

std::shared_ptr<isa::Grid> Observers::tell(const Call& call, const HostProgram& program,
                                           std::shared_ptr<isa::Grid> grid, bool is_timed) {
  collectives_.take(call);
  if (const auto* create = std::get_if<call::CreateQueue>(&call)) {
    queues_.push_back(create->gpu);
  }
  if (!grid) {
    const auto* mark = std::get_if<call::Mark>(&call);
    tell(Event::Calls, &Observer::on_call,
         CallEvent{call, nullptr, mark != nullptr ? program.name_of(mark->range) : ""});
    return nullptr;
  }
  const LaunchInfo launch{grid.get(), queues_.at(index_of(std::get<call::Submit>(call).queue)),
                          launches_++, is_timed};
  tell(Event::Calls, &Observer::on_call, CallEvent{call, &launch});
  if (is_timed && (want(Event::Blocks) || want(Event::Instructions))) {
    return std::make_shared<ObservedGrid>(std::move(grid), launch, *this);
  }
  return grid;
}

void Observers::for_each_counter(const std::function<void(Counter&)>& visit) const {
  for (const Observer* observer : all_) {
    for (Counter* counter : observer->own_counters()) {
      visit(*counter);
    }
  }
}

std::string Observers::title_of(const Observer& observer) const {
  if (!names_.contains(&observer)) {
    throw;
  }
  return "the observer " + names_.at(&observer);
}

void Observers::start_run(Time now) const {
  for_each_counter(&Counter::reset);
  for (Observer* observer : all_) {
    call(*observer, [&] { observer->on_run_start(now); });
  }
}

void Observers::report(Activity& activity) const {
  activity.collectives = collectives_.launches();
  for_each_counter([&](const Counter& counter) { activity.add_counter("", counter); });
  for (const Observer* observer : all_) {
    call(*observer, [&] { observer->report(activity); });
  }
  for (const ResultTable& table : activity.tables) {
    const auto fits = [&](const auto& row) { return row.size() == table.columns.size(); };
    if (!std::ranges::all_of(table.rows, fits)) {
      throw InputError(fmt::format("an observer's table {} has {} columns, but not in every row",
                                   in_quotes(table.name), table.columns.size()));
    }
  }
}

}  // namespace weft
