#pragma once

#include <systemc>

#include "models/base/simulation.h"
#include "sim/core/counter.h"

namespace weft {

// SystemC's default resolution is a picosecond, like Time's.
inline sc_core::sc_time to_systemc(Time time) {
  return sc_core::sc_time::from_value(static_cast<std::uint64_t>(time.count()));
}

inline Time from_systemc(const sc_core::sc_time& time) {
  return Time{static_cast<std::int64_t>(time.value())};
}

using ModuleName = sc_core::sc_module_name;

/// A SystemC module with counters.
class Component : public sc_core::sc_module, public CounterOwner {
 public:
  CounterOwner& counters() { return *this; }

  /// Calls `visit` with each counter of this component and of those inside it.
  template <class Visit>
  void for_each_counter(Visit visit) const {
    for (Counter* counter : own_counters()) {
      visit(*counter);
    }
    for (const sc_core::sc_object* child : get_child_objects()) {
      if (const auto* component = dynamic_cast<const Component*>(child)) {
        component->for_each_counter(visit);
      }
    }
  }

 protected:
  explicit Component(const ModuleName& name) : sc_module(name) {}

  static Time now() { return Simulation::now(); }
};

/// "sm3", for the modules of an array.
inline std::string numbered(const char* name, std::size_t index) {
  return name + std::to_string(index);
}

}  // namespace weft
