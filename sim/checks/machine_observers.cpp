#include "sim/checks/machine_observers.h"

#include "sim/checks/races.h"

namespace weft::checks {

void add_observers(Observers& observers, const MachineOptions& options,
                   const ObserverChoice& chosen, bool has_timing) {
  if (options.diagnoses) {
    observers.add(std::make_unique<Races>());
  }
  for (Observer* observer : options.observers) {
    observers.add(*observer);
  }
  if (options.samples && !chosen.names().empty()) {
    throw SettingError("system.analysis.observers",
                       "observers need every block to be timed; leave out --sample");
  }
  chosen.add_to(observers, has_timing);
}

}  // namespace weft::checks
