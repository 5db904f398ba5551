#include "sim/observe/observer_choice.h"

#include <fmt/format.h>

#include <algorithm>

namespace weft {

void ObserverChoice::add_to(Observers& observers, bool has_timing) const {
  using Event = Observer::Event;
  constexpr std::array kTimedEvents{Event::Issues, Event::Accesses, Event::Packets, Event::Commands,
                                    Event::Spans};
  for (const std::string& name : names()) {
    auto observer = choice_.make_as<Observer>(name);
    if (!has_timing &&
        std::ranges::any_of(kTimedEvents, [&](Event event) { return observer->wants(event); })) {
      throw SettingError(fmt::format("system.{}.observers", kSection),
                         fmt::format("{} needs the timing model; use --backend sim", name));
    }
    observer->put_counters_in(fmt::format("{}.{}", kSection, name));
    observers.add(std::move(observer), name);
  }
}

}  // namespace weft
